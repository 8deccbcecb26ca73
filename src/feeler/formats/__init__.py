"""Logs in, one file per format."""
