"""Whole pages: cells that are right and in place, and the time beside RapidOCR as it comes."""

import argparse
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks.samples import HALVES
from tests.jobs import read_page

HISTORICAL = ("climate-1964", "weather-1882")
TALLIES = ("tally",)


def kind_of(path):
    if path.parent.name.startswith(HISTORICAL):
        return "Historical"
    return "Tallies" if path.parent.name.startswith(TALLIES) else "Everyday"


def comparable(text, labels):
    text = text.replace(" ", "").replace(",", ".").replace("½", ".5").removeprefix("+")
    return text.replace(".", "") if labels.get("ignore_points") else text


def has_middle_in(box, outer):
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def matching(pairs):
    """Match each true row or column with the one that most of its cells were read into."""
    matches = {}
    for (true, found), _ in Counter(pairs).most_common():
        if true not in matches and found not in matches.values():
            matches[true] = found
    return matches


def counts_of(writing, labels):
    found = [
        (cell, (number, y), (number, x))
        for number, table in enumerate(writing.tables)
        for y, row in enumerate(table.cells)
        for x, cell in enumerate(row)
        if not cell.is_empty
    ]
    inside = {
        (y, x): [entry for entry in found if has_middle_in(entry[0].box, labels["cells"][y][x])]
        for y, row in enumerate(labels["rows"])
        for x, text in enumerate(row)
        if text
    }
    alone = {place: entries[0] for place, entries in inside.items() if len(entries) == 1}
    rows = matching((y, row) for (y, _), (_, row, _) in alone.items())
    columns = matching((x, column) for (_, x), (_, _, column) in alone.items())
    counts = Counter()
    for (y, x), entries in inside.items():
        if [y, x] in labels.get("printed", []):
            continue
        is_placed = False
        if (y, x) in alone:
            cell, row, column = alone[y, x]
            is_right = comparable(cell.text, labels) == comparable(labels["rows"][y][x], labels)
            is_placed = is_right and (row, column) == (rows.get(y), columns.get(x))
        box = labels["cells"][y][x]
        over = entries or [entry for entry in found if has_middle_in(box, entry[0].box)]
        is_marked = any(cell.doubtful for cell, _, _ in over)
        is_silent = not is_placed and not is_marked
        counts.update(cells=1, placed=is_placed, silent=is_silent, marked=is_marked)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a folder of labelled pages a source")
    parser.add_argument("--half", choices=HALVES, default="odd")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    pages = [
        page
        for source in sorted(options.folder.glob("*/"))
        for page in sorted(source.glob("*.jpg"))[HALVES[options.half]]
    ]
    readers = {"seconds": read_page}
    if not options.no_peer:
        from rapidocr import RapidOCR

        readers["peer"] = RapidOCR(params={"Global.log_level": "error"})
    for read in readers.values():
        read(pages[0])
    totals = defaultdict(Counter)
    for page in pages:
        total = totals[kind_of(page)]
        for name, read in readers.items():
            start = time.perf_counter()
            result = read(page)
            total[name] += time.perf_counter() - start
            if read is read_page:
                labels = json.loads(page.with_suffix(".json").read_text())
                total.update(counts_of(result, labels), pages=1)
    print("| Pages | Count | Cells | Placed | Silent | Marked | Seconds a page | RapidOCR's |")
    print("| --- " * 8 + "|")
    for kind, total in sorted(totals.items()):
        shares = [f"{total[name] / total['cells']:.1%}" for name in ("placed", "silent", "marked")]
        times = [f"{total[name] / total['pages']:.2f}" for name in readers]
        print(f"| {kind} | {total['pages']} | {total['cells']} | {' | '.join(shares + times)} |")


if __name__ == "__main__":
    main()
