"""One folder per task: which features feed which model."""
