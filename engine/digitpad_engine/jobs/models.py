"""Runs as networks that are ready to predict."""

from functools import cache, lru_cache

from digitpad_engine.arrays import Images, Probabilities
from digitpad_engine.nets import devices, prediction
from digitpad_engine.nets.merging import Merged
from digitpad_engine.nets.network import Classifier
from digitpad_engine.plans.parts import Part, parted
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.runs.run import BUILTIN_RUNS, Run


def load(run: Run, device: DeviceChoice) -> Classifier:
    return prediction.restore(run.id, parts_in(run), devices.choose(device))


def parts_in(run: Run) -> list[Part]:
    return parted(run.record.networks, run.weights())


@lru_cache(maxsize=4)
def network_of(run: Run) -> Classifier:
    return load(run, "cpu")  # a few images are too little work to repay a trip to the GPU


@cache
def judging_network() -> Classifier:
    return network_of(Run.open(BUILTIN_RUNS / "builtin-cnn"))


def judge(images: Images) -> tuple[Probabilities, Probabilities]:
    return prediction.predict_and_judge(_merged_judge(), images)


@cache
def _merged_judge() -> Classifier:
    return Merged(judging_network())
