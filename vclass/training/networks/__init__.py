"""Each function maps a Keras input to the last hidden layer; `assemble` adds the softmax."""
