"""Training of the bundled laser model, on generated buildings alone. It needs PyTorch."""
