"""Generated buildings, with a robot and its laser driving through them."""

PLACES = ("room", "corridor", "doorway")
"""In the order of the map network's layers, which saved models depend on."""
