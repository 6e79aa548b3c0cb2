"""Cards, ONNX Runtime, scores, the learner and its queues."""
