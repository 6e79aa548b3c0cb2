"""What the window shows of resonant arguments."""
