"""Writing a linear classifier on top of a model as one ONNX graph, without TensorFlow."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from vclass.core.items import Array
from vclass.learning.card import Card
from vclass.learning.onnx_model import FEATURES_INPUT, OnnxModel, with_card


def with_linear_head(base: OnnxModel, weights: Array, bias: Array, floor: float, card: Card) -> bytes:
    """softmax([embedding, measurements, log(probabilities + floor)] · weights + bias)"""
    model = onnx.compose.add_prefix(onnx.load_from_string(base.content), "base/", rename_inputs=False)
    del model.metadata_props[:]
    graph = model.graph
    del graph.output[:]
    graph.input.append(
        helper.make_tensor_value_info(FEATURES_INPUT, TensorProto.FLOAT, [None, base.features_of([None]).shape[1]])
    )
    for name, value in (("floor", floor), ("weights", weights), ("bias", bias)):
        graph.initializer.append(numpy_helper.from_array(np.asarray(value, np.float32), name))
    graph.node.extend(
        [
            helper.make_node("Identity", ["base/embedding"], ["embedding"]),
            helper.make_node("Add", ["base/probabilities", "floor"], ["floored"]),
            helper.make_node("Log", ["floored"], ["log_probabilities"]),
            helper.make_node("Concat", ["embedding", FEATURES_INPUT, "log_probabilities"], ["features"], axis=1),
            helper.make_node("Gemm", ["features", "weights", "bias"], ["logits"]),
            helper.make_node("Softmax", ["logits"], ["probabilities"], axis=1),
        ]
    )
    graph.output.extend(
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in ("probabilities", "embedding")
    )
    return with_card(model.SerializeToString(), card)
