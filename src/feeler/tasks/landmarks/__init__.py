"""What is around the robot: walls, corners, doors, recesses, people and furniture."""
