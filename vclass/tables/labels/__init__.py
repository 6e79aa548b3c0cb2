"""Tables that give labels, notes or catalogue values."""
