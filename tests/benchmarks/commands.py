"""The time and memory of each command from the shell, with its start."""

import json
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter, sleep

import psutil

from tests.benchmarks.window import write_kaggle_files
from tests.shapes import SHAPES, ink_of, on_paper


def timed(what, *arguments):
    command = [sys.executable, "-m", "digitpad", *map(str, arguments), "--json"]
    start, peak = perf_counter(), 0
    with TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            sleep(0.02)
        assert not process.returncode
        output.seek(0)
        lines = output.readlines()
    print(f"| {what} | {perf_counter() - start:.1f} s | {peak / 1e6:.0f} MB |", flush=True)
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
    print("| Command | Time | Memory |\n| --- | --- | --- |")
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
