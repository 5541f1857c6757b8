"""Writes the reader as the ONNX file that ships."""

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from assets.training.reader.network import Reader
from digitpad_engine.ink.strips import ALPHABET, FRAME, HEIGHT

FEWEST_HALVED = 1_000  # numbers in a tensor: smaller ones would save little, and stay exact


def exported(reader: Reader) -> bytes:
    """Return a model from `strips` (n, 1, HEIGHT, width) to `frames` (n, width / FRAME, 30)."""
    program = torch.onnx.export(
        nn.Sequential(reader, nn.Softmax(dim=2)).eval(),
        (torch.zeros(2, 1, HEIGHT, 16 * FRAME),),
        input_names=["strips"],
        output_names=["frames"],
        dynamic_shapes=({0: "count", 3: "width"},),
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _store_as_halves(model.graph)
    _forget_sources(model.graph)
    helper.set_model_props(model, {"alphabet": ALPHABET})
    return bytes(model.SerializeToString())


def _store_as_halves(graph: onnx.GraphProto) -> None:
    """Halve the file. ONNX Runtime casts the weights back once, as it loads them."""
    for tensor in graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.size >= FEWEST_HALVED:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)


def _forget_sources(graph: onnx.GraphProto) -> None:
    """Drop the exporter's stack traces, which name the folders of whoever ran it."""
    graph.ClearField("metadata_props")
    for node in graph.node:
        node.ClearField("metadata_props")
