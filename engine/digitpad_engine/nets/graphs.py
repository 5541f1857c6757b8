"""The only CUDA-specific part of training."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor


class Replayed:
    """Records a function's kernels once, then launches them all with one call.

    A step here is about a hundred tiny kernels, which Python starts far slower than a GPU runs.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self.function = function
        self.graph = torch.cuda.CUDAGraph()
        self.inputs: list[Tensor] = []

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not self.inputs:
            return self._run_and_record(inputs)
        for recorded, given in zip(self.inputs, inputs, strict=True):
            recorded.copy_(given)
        self.graph.replay()
        return self.output.clone()

    def _run_and_record(self, inputs: tuple[Tensor, ...]) -> Tensor:
        self.inputs = [given.clone() for given in inputs]
        stream = _recording_stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            # The first call sets the libraries up, which cannot be done while recording.
            first = self.function(*self.inputs)
            self.graph.capture_begin()
            try:
                self.output = self.function(*self.inputs)
            finally:
                self.graph.capture_end()
        torch.cuda.current_stream().wait_stream(stream)
        return first


@cache
def _recording_stream() -> torch.cuda.Stream:
    # cuBLAS keeps a workspace for every stream that it has met, so all runs share one.
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]
