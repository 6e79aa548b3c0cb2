"""Fitting sines to a light curve, and what their frequencies say."""
