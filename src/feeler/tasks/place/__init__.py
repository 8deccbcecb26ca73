"""Where the robot is: a room, a corridor, a doorway, or a place that the user has named."""
