"""Runs as networks that are ready to predict."""

from functools import lru_cache

from engine.nets import devices, prediction
from engine.nets.network import Network
from engine.plans.settings import DeviceChoice
from engine.runs.run import Run


def load(run: Run, device: DeviceChoice) -> Network:
    (architecture,) = run.record.networks
    return prediction.restore(run.id, architecture, run.weights(), devices.choose(device))


@lru_cache(maxsize=4)
def network_of(run: Run) -> Network:
    return load(run, "cpu")  # a few images are too little work to repay a trip to the GPU
