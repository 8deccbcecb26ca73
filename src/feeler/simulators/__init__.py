"""Generated worlds, and the logs that a robot would record in them."""
