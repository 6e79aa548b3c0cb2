"""Arguments, their libration and their images: arrays in, arrays out."""
