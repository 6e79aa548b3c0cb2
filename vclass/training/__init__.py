"""Networks, fitting and ONNX export. Only the worker, a child process, imports TensorFlow."""
