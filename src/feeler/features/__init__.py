"""Numeric kernels that turn scans into something a model can judge."""
