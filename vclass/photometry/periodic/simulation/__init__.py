"""Stars to train on: simulated ones, and real ones as other surveys would see them."""
