"""Light curves, their spectra and their synthesis: arrays in, arrays out."""
