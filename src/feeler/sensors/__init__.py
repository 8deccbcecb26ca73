"""What each sensor delivers, in SI units and cleaned once on entry, and what feeler answers."""
