"""Accuracy, calibration and speed of every recipe, beside both baselines."""

import argparse
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from digitpad_engine.api.training import Train
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.data.table import DigitTable
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.nets import devices
from digitpad_engine.plans.recipes import KAGGLE_ROWS, RECIPES, Choices
from digitpad_engine.runs.store import Store
from tests.benchmarks import baselines
from tests.jobs import predict
from tests.measures import calibration_error

BASELINES = {"baseline-speedrun": baselines.speedrun, "baseline-classic": baselines.classic}
NAMES = [*BASELINES, *("-".join(key) for key in RECIPES)]
SEEDS = {"baseline-classic": 1, "cnn-best": 2, "mlp-best": 2}


def run_baseline(name, seed, table, unseen, device):
    torch.optim.Adam([torch.zeros(1)])  # its imports are not the baselines' fault
    torch.manual_seed(seed)
    ink, test = (
        torch.tensor(each, device=device)[:, None] / 255 for each in (table.images, unseen)
    )
    labels = torch.tensor(table.labels, device=device).long()
    start = time.perf_counter()
    network = BASELINES[name](ink, labels)
    labels[0].item()  # waits for a GPU to finish
    seconds = time.perf_counter() - start
    with torch.no_grad():
        return seconds, torch.cat(list(map(network, test.split(500)))).softmax(1).cpu().numpy()


def run_recipe(name, seed, table, unseen, device, validation):
    model, recipe = name.split("-")
    chosen = {"seed": seed} | ({} if recipe == "classic" else {"validation": validation})
    with TemporaryDirectory() as home:
        run = outcome(Train(table, Choices(model, recipe, chosen), device.type), Store(Path(home)))
        return run.record.train_seconds, predict(run, unseen, device.type)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seeds", type=int, nargs="+", help="default: 0 to 4, or 0 and 1 for best")
    parser.add_argument("--validation", type=float, default=0.0)
    parser.add_argument("--tuning", action="store_true", help="score on the 18,000 tuning rows")
    options = parser.parse_args()

    device, mnist = devices.choose(options.device), read_table(Mnist())
    table = DigitTable.of("MNIST", mnist.images[:KAGGLE_ROWS], mnist.labels[:KAGGLE_ROWS])
    test = read_table(Mnist("test"))
    unseen, labels = test.images, test.labels
    if options.tuning:
        unseen, labels = mnist.images[KAGGLE_ROWS:], mnist.labels[KAGGLE_ROWS:]
    # The baselines get a process whose threads wait as they do in plain PyTorch.
    os.environ |= {"GOMP_SPINCOUNT": "300000", "KMP_BLOCKTIME": "200"}
    plain = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))

    def measure(name, seed):
        if name in BASELINES:
            return plain.submit(run_baseline, name, seed, table, unseen, device).result()
        return run_recipe(name, seed, table, unseen, device, options.validation)

    precision = "bfloat16" if devices.has_fast_bfloat16(device) else "float32"
    threads = torch.get_num_threads()
    print(f"{devices.name_of(device)}, {precision}, {threads} threads, torch {torch.__version__}\n")
    print("| | Seeds | Accuracy | Calibration error | Seconds | Speed against each baseline |")
    print("| --- " * 6 + "|")
    paces = []
    for name in options.only:
        seeds = options.seeds or range(SEEDS.get(name, 5))
        times, answers = zip(*(measure(name, seed) for seed in seeds), strict=True)
        seconds = statistics.median(times)  # so the first, cold run hardly counts
        accuracy = np.mean([each.argmax(1) == labels for each in answers])
        error = max(calibration_error(each, labels) for each in answers)
        speeds = ", ".join(f"{pace / seconds:.2f}×" for pace in paces)
        figures = f"{len(seeds)} | {accuracy:.3%} | {error:.2%} | {seconds:.3f} | {speeds}"
        print(f"| {name} | {figures} |", flush=True)
        if name in BASELINES:
            paces.append(seconds)


if __name__ == "__main__":
    main()
