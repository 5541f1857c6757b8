"""Accuracy and time on real handwriting, with RapidOCR as it comes beside the pictures."""

import argparse
import re
import time
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

import numpy as np

from digitpad_engine.ink.drawing import Drawing
from tests.benchmarks.samples import HALVES, sets
from tests.jobs import read_page

PEERED = ("cheques", "cells-whole", "cells-signs", "faint-digits", "sheets")


def comparable(name, text):
    """Bring a text to the form of the set's labels."""
    if name == "cheques":
        return re.sub(r"[^0-9]", "", text)
    if name.startswith("cells"):
        return text.replace(",", ".").replace(" ", "")
    return text.replace("\n", "|")


def marks(name, rows, label):
    """Return whether each thing that a sample is scored on is right."""
    if name == "sheets":
        found = {(y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
        return [
            found.get((y, x)) == cell
            for y, row in enumerate(label.split("|"))
            for x, cell in enumerate(row.split(" "))
        ]
    text = "\n".join(" ".join(filter(None, row)) for row in rows if any(row))
    if name == "photos of lines":
        lines = zip_longest(text.split("\n"), label.split("|"), fillvalue="")
        return [each for got, wanted in lines for each in found_in(re.sub(r"\D", "", got), wanted)]
    return [comparable(name, text) == comparable(name, label)]


def found_in(got, wanted):
    blocks = SequenceMatcher(None, got, wanted, autojunk=False).get_matching_blocks()
    right = sum(block.size for block in blocks)
    return [True] * right + [False] * (max(len(got), len(wanted)) - right)


def peer_marks(name, peer, path, label):
    """A crop goes to its recogniser alone. It gives no table, so a sheet's order is enough."""
    whole = name == "sheets"
    texts = peer(path, use_det=whole, use_cls=whole, use_rec=True).txts or ()
    if whole:
        return found_in(" ".join(texts).split(), re.split(r"[ |]", label))
    return marks(name, [texts], label)


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), 1000 * (time.perf_counter() - start)


def row_of(name, samples, peer):
    read_page(samples[0][0])
    writings, times = zip(*(timed(read_page, page) for page, _ in samples), strict=True)
    scored = [
        marks(name, each.rows, label) for each, (_, label) in zip(writings, samples, strict=True)
    ]
    right, doubted = np.concatenate(scored), np.array([each.doubtful for each in writings])
    is_whole = len(right) == len(samples)
    cells = [
        f"{len(right):,}",
        "–" if "letters" in name else f"{right.mean():.1%}",
        f"{doubted.mean():.1%}" if is_whole else "–",
        f"{right[~doubted].mean():.1%}" if is_whole and "letters" not in name else "–",
        f"{np.percentile(times, 95) if isinstance(samples[0][0], Drawing) else np.mean(times):.0f}",
    ]
    if peer and name in PEERED:
        peer_marks(name, peer, *samples[0])
        scored, times = zip(
            *(timed(peer_marks, name, peer, *each) for each in samples), strict=True
        )
        cells += [f"{np.concatenate(scored).mean():.1%}", f"{np.mean(times):.0f}"]
    return f"| {name} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds pen/, mouse/, photos/ and numbers/")
    parser.add_argument("--half", choices=HALVES, default="odd")
    parser.add_argument("--only", default="", help="a pattern for the names of the sets")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    peer = None
    if not options.no_peer:
        from rapidocr import RapidOCR

        peer = RapidOCR(params={"Global.log_level": "error"})
    print("| Set | Scored | Right | Doubtful | Right if not doubtful | ms | RapidOCR | ms |")
    print("| --- " * 8 + "|")
    for name, samples in sets(options.folder, HALVES[options.half]).items():
        if re.search(options.only, name):
            print(row_of(name, samples(), peer), flush=True)


if __name__ == "__main__":
    main()
