"""Choosing a device, and what it does fast."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

import torch

from digitpad_engine.errors import DigitpadError
from digitpad_engine.plans.settings import DeviceChoice

CPU = torch.device("cpu")

if not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
    # As on Apple Silicon. Torch would take NNPACK, which is slower than its own convolutions.
    torch.backends.nnpack.set_flags(False)  # type: ignore[no-untyped-call]


def cuda_obstacle() -> str | None:
    """Say why CUDA cannot be used, or return None if it can."""
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        if sys.platform == "darwin":
            return "Macs do not have it"
        return "this PyTorch is a CPU-only build (start.py --cuda installs the other)"
    if not torch.cuda.is_available():
        return "no NVIDIA GPU with a working driver was found"
    try:
        torch.ones(1, device="cuda").item()
    except RuntimeError as error:  # a card too old for this build, or one that is full
        return str(error).splitlines()[0]
    return None


def choose(choice: DeviceChoice) -> torch.device:
    if choice not in get_args(DeviceChoice):
        raise DigitpadError(f"The device must be 'auto', 'cpu' or 'cuda', not {choice!r}.")
    if choice == "cpu":
        return CPU
    obstacle = cuda_obstacle()
    if obstacle and choice == "cuda":
        raise DigitpadError(f"CUDA is not available: {obstacle}. Choose the CPU instead.")
    return CPU if obstacle else torch.device("cuda")


def name_of(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return str(torch.cpu.get_capabilities().get("cpu_name") or "CPU")


def has_fast_bfloat16(device: torch.device) -> bool:
    """Elsewhere bfloat16 is emulated, and many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


@contextmanager
def threads(count: int) -> Iterator[None]:
    usual = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


@contextmanager
def released(device: torch.device) -> Iterator[None]:
    """Give a GPU's memory back afterwards. A recorded graph's pool is of no use to later work."""
    try:
        yield
    finally:
        if device.type == "cuda":
            gc.collect()
            torch.cuda.empty_cache()


@contextmanager
def memory_explained(remedy: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # The CPU allocator raises a plain RuntimeError.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "CPUAllocator" in str(error):
            raise DigitpadError(f"The device ran out of memory. {remedy}") from error
        raise
