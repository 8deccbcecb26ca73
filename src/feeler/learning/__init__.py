"""Label files, splits, training and scores."""
