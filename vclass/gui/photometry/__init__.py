"""What the window shows of light curves."""
