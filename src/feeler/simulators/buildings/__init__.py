"""Generated buildings, with a robot and its laser driving through them."""
