"""How long each command takes from the shell, with its start."""

import json
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.benchmarks.window import write_kaggle_files
from tests.shapes import SHAPES, ink_of, on_paper


def timed(what, *arguments):
    command, start = (
        [sys.executable, "-m", "digitpad", *map(str, arguments), "--json"],
        perf_counter(),
    )
    lines = subprocess.check_output(command).splitlines()
    print(f"| {what} | {perf_counter() - start:.1f} s |", flush=True)
    return json.loads(lines[-1]).get("run") if lines else None


def measure_table(table, size):
    quick = ("train", table, "--recipe", "quick")
    first = timed(f"{size}: train, CNN quick", *quick)
    second = timed(f"{size}: the same with 3 folds", *quick, "--folds", 3)
    timed(f"{size}: combine", "combine", first, second)
    timed(f"{size}: teach 30 samples", "teach", first, "samples.jsonl")
    timed(f"{size}: relabel", "relabel", table, "1=7", "-o", f"new-{table}")
    return first


def main():
    os.environ["DIGITPAD_HOME"] = str(Path("home").absolute())
    write_kaggle_files(Path())
    header, rows = Path("train.csv").read_bytes().split(b"\n", 1)
    with Path("large.csv").open("wb") as file:
        file.writelines([header + b"\n", *[rows] * 10])
    samples = [json.dumps({"label": digit, "strokes": SHAPES[digit]}) for digit in SHAPES]
    Path("samples.jsonl").write_text("\n".join(samples * 6))
    page = on_paper(ink_of("4031 7.4", 4, 5))
    for count in (50, 500):
        page.save(f"{count}.pdf", save_all=True, append_images=[page] * (count - 1), resolution=200)
    print("| Command | Time |\n| --- | --- |")
    timed("runs", "runs")
    timed("inspect, 42,000 rows", "inspect", "train.csv")
    run = measure_table("train.csv", "42,000 rows")
    timed("submit with probabilities", "submit", run, "test.csv", "--probabilities", "all.csv")
    timed("robustness", "robustness", run)
    timed("export", "export", run)
    for count in (50, 500):
        timed(f"read, {count} pages of one line", "read", f"{count}.pdf")
    measure_table("large.csv", "420,000 rows")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        main()
