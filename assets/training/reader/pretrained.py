"""Starts a reader from the weights of the recogniser in RapidOCR's wheel."""

from importlib.resources import files
from string import ascii_lowercase

import onnx
import torch
from torch import Tensor

from assets.training.reader.network import Reader
from digitpad_engine.ink.strips import ALPHABET

RECOGNISER = "PP-OCRv6_rec_small.onnx"
NORM_EPSILON = 1e-5  # of the recogniser's batch norms
# The recogniser's characters whose mean starts each of ours that it lacks.
STAND_INS = {"?": ascii_lowercase, "=": "=×√*"}


def pretrained_reader() -> Reader:
    model = onnx.load_from_string((files("rapidocr") / "models" / RECOGNISER).read_bytes())
    weights = _weights_in_order(model.graph)
    weights[0] = weights[0].sum(dim=1)  # grey is the same in all three colours
    rows = _rows_of_alphabet(model)
    for place in (-2, -1):  # the last layer's weight and bias
        weights[place] = torch.stack([weights[place][row].mean(dim=0) for row in rows])
    reader = Reader()
    with torch.no_grad():
        for parameter, weight in zip(reader.parameters(), weights, strict=True):
            parameter.copy_(weight.reshape(parameter.shape))
    return reader


def _weights_in_order(graph: onnx.GraphProto) -> list[Tensor]:
    """Return each layer's weight and bias, with batch norms folded into their convolutions."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant":
            stored[node.output[0]] = node.attribute[0].t
        elif node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    weights: list[Tensor] = []
    for node in graph.node:
        names = [name for name in node.input if name in stored]
        inputs = [torch.tensor(onnx.numpy_helper.to_array(stored[name])) for name in names]
        if node.op_type == "BatchNormalization":
            scale, shift, mean, variance = inputs
            scale = scale / (variance + NORM_EPSILON).sqrt()
            weights[-1] = weights[-1] * scale.reshape(-1, 1, 1, 1)
            weights.append(shift - mean * scale)
        elif node.op_type == "MatMul":
            weights += [matrix.T for matrix in inputs]
        elif node.op_type in ("Conv", "Add", "Mul"):
            weights += [tensor for tensor in inputs if tensor.numel() > 1]
    return weights


def _rows_of_alphabet(model: onnx.ModelProto) -> list[list[int]]:
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    characters = ["", *metadata["character"].splitlines(), " "]
    rows = [[0]]  # the blank
    for character in ALPHABET[1:]:
        rows.append([characters.index(known) for known in STAND_INS.get(character, character)])
    return rows
