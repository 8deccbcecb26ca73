"""Streaming, smoothing, `unknown` and the model file."""
