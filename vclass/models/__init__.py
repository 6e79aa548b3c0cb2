"""Cards, encoders, ONNX Runtime, the classical baseline and scores."""
