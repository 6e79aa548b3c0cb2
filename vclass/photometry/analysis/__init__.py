"""Spectra, peaks and fits: arrays in, arrays out."""
