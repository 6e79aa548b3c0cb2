"""Finding the resonance that a body is in."""
