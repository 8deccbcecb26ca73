"""Classifiers. Libraries may fit them, but they predict from plain arrays."""
