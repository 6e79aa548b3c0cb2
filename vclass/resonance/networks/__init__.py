"""Networks for angles. Only the training process imports them."""
