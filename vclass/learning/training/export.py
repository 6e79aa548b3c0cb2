"""From Keras to ONNX. A broken export is silent, so each is compared with Keras before it is kept."""

import keras
import numpy as np
import tensorflow as tf
import tf2onnx

from vclass.core.errors import VclassError
from vclass.core.items import Array
from vclass.learning.card import Card
from vclass.learning.onnx_model import OnnxModel

TOLERANCE = 1e-3


def export(network: keras.Model, card: Card, probe: Array) -> tuple[OnnxModel, float]:
    """The model, and the largest difference from Keras in any probability on the rows of `probe`."""
    signature = [tf.TensorSpec((None, *probe.shape[1:]), tf.float32, name="input")]
    graph, _ = tf2onnx.convert.from_keras(network, input_signature=signature, opset=17)
    model = OnnxModel("export", graph.SerializeToString(), card)
    expected = [output.numpy() for output in network(probe, training=False)]
    probabilities, embedding = model.run(probe)
    difference = float(np.abs(probabilities - expected[0]).max())
    if not difference < TOLERANCE or embedding is None or not np.allclose(embedding, expected[1], 1e-2, 1e-2):
        raise VclassError(f"The ONNX export differs from Keras (by {difference:.2g} in probability), and was not kept.")
    return model, difference
