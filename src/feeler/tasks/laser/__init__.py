"""What the laser tasks share: the local map and the network that reads it."""
