"""Finding the angle in somebody's figure."""
