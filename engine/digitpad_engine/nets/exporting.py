"""Writes networks as ONNX. A classifier has its scaling and its calibration inside."""

import logging
import warnings
from typing import override

import torch
from torch import Tensor, nn

from digitpad_engine.arrays import SIDE
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.network import Classifier, as_ink, move
from digitpad_engine.nets.prediction import calibrated

OPSET = 18


class _Whole(nn.Module):
    def __init__(self, network: Classifier) -> None:
        super().__init__()
        self.network = network

    @override
    def forward(self, pixels: Tensor) -> Tensor:
        return calibrated(self.network, self.network(as_ink(pixels)))


def as_onnx(network: Classifier) -> bytes:
    return exported(_Whole(network), "pixels", torch.zeros(2, SIDE, SIDE))


def exported(network: nn.Module, name: str, example: Tensor) -> bytes:
    """The input is called `name`, and may have any number of rows."""
    move(network, CPU, torch.contiguous_format)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists libraries that it lacks
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            (example,),
            input_names=[name],
            output_names=["probabilities"],
            dynamic_shapes=({0: "n"},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program
    model = program.model_proto
    for described in (model.graph, *model.graph.node, *model.graph.value_info):
        del described.metadata_props[:]  # they hold stack traces, with the user's folders in them
    return bytes(model.SerializeToString())
