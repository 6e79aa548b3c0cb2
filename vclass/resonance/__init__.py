"""Resonant angles, their images and their synthesis: arrays in, arrays out."""
