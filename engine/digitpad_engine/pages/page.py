"""Reads a whole picture: which way up it is, its numbers, and their rows and columns."""

from dataclasses import replace

import cv2
import numpy as np

from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.layout import grid_of, lines_of
from digitpad_engine.ink.strips import LineReader
from digitpad_engine.ink.writing import Box, Judge, Number, Writing, around
from digitpad_engine.pages import crops, ocr
from digitpad_engine.pages.lone_line import lone_line
from digitpad_engine.pages.numbers import read_numbers
from digitpad_engine.pages.ocr import Pixels
from digitpad_engine.pages.paper import with_paper
from digitpad_engine.pages.regions import Region, find_regions
from digitpad_engine.pages.rules import with_empty_lines
from digitpad_engine.pages.voting import opinion_of
from digitpad_engine.pages.words import text_of

ONE_LINE = 90  # pixels: a picture no higher than this is first taken for one line
MAX_REGIONS = 3_000
MARGINS = (0.25, 0.08)
SAMPLE = 6  # regions, to tell which way up a page is


def read_page(
    colours: Pixels, reader: LineReader, judge: Judge, turns: int | None = None
) -> tuple[Writing, int]:
    """Return the writing, boxed in the picture as it came, and the quarter turns that it needed.

    The turns are clockwise, and are found out unless they are given.
    """
    upright = _turned(colours := with_paper(colours), turns or 0)
    direct, is_final = _as_one_line(upright, reader, judge)
    one_line = _moved(Writing([list(direct)] if direct else []), colours, turns or 0), turns or 0
    if is_final:
        return one_line
    regions, tilt = find_regions(upright)
    if turns is None:
        turns = _turns_needed(colours, regions, reader)
        if turns:
            regions, tilt = find_regions(upright := _turned(colours, turns))
    if len(regions) > MAX_REGIONS:
        raise DigitpadError(
            f"There are more than {MAX_REGIONS:,} pieces of writing, which is the limit."
        )
    numbers = read_numbers(
        [part for each in regions for part in crops.cut(upright, each, MARGINS).unstacked()],
        reader,
        judge,
    )
    if all(each.doubtful for each in numbers) and not direct and len(regions) <= 2:
        filling = read_numbers(
            [crops.whole(upright)], reader, judge
        )  # a digit may fill the picture
        numbers = [each for each in filling if not each.doubtful] or numbers or filling
    is_slight = len(numbers) < 4 and all(each.doubtful or each.text == "1" for each in numbers)
    if numbers and is_slight and crops.whole(upright, tallest=400).is_blank():
        numbers = []  # the detector takes a shadow's edge for writing
    writing = _laid_out(_distinct(numbers), upright, tilt)
    doubted = sum(each.doubtful for each in numbers)
    is_lone = len(upright) > ONE_LINE and all(each.confidence > 0.5 for each in direct)
    is_split = (is_lone or len(writing.cells) == 1) and len(numbers) > len(direct)
    if direct and (is_split or doubted >= len(numbers) / 2):
        return one_line
    return _moved(writing, colours, turns), turns


def _as_one_line(colours: Pixels, reader: LineReader, judge: Judge) -> tuple[list[Number], bool]:
    """Read a crop or a lone number directly, and say whether that settles it.

    The detector is slow, and takes a huge digit apart.
    """
    height, width = colours.shape[:2]
    crop = crops.whole(colours) if height <= ONE_LINE else lone_line(colours)
    if crop and height <= ONE_LINE and len(crop.bands(0.3 * height)) > 1:
        return [], False
    numbers = read_numbers([crop], reader, judge) if crop else []
    could_be_more = height > ONE_LINE or (height > ONE_LINE / 2 and width < 1.6 * height)
    return numbers, not could_be_more or (
        bool(numbers) and not any(each.doubtful for each in numbers)
    )


def _turned(colours: Pixels, turns: int) -> Pixels:
    return np.ascontiguousarray(np.rot90(colours, -turns))


def _turns_needed(colours: Pixels, regions: list[Region], reader: LineReader) -> int:
    largest = sorted(regions, key=lambda each: -each.width * each.height)[: 3 * SAMPLE]
    largest = largest[:: len(largest) // SAMPLE + 1]
    if not largest or (
        len(regions) < 3
        and max(each.height / each.width + each.width / each.height for each in largest) < 2.4
    ):
        return 0  # a digit or two may be anything on their side
    cuts = [crops.cut(colours, region, (0.1, 0.1)) for region in largest]

    def legibility(turns: int, thorough: bool) -> float:
        turned = [
            part
            for each in cuts
            for part in replace(each, grey=_turned(each.grey, turns)).unstacked()
        ]
        opinions = [opinion_of(each.frames) for each in reader([each.strip() for each in turned])]
        best = [max(each.items(), key=lambda item: item[1]) for each in opinions]
        counts = [
            sum(map(str.isdigit, text)) * share ** (3 / max(1, len(text))) for text, share in best
        ]
        if not thorough:
            return sum(counts) / sum(
                max(len(text), each.grey.shape[0] / each.grey.shape[1])
                for (text, _), each in zip(best, turned, strict=True)
            )
        step = len(turned) // SAMPLE or 1
        lines = [text_of(ocr.read_line(each.strip(ocr.LINE_HEIGHT))) for each in turned[::step]]
        return sum(counts) + step * sum(
            (line.letters + line.digits) * line.sureness**6 for line in lines
        )

    if legibility(0, thorough=False) > 0.85:
        return 0
    scores = [legibility(turns, thorough=True) for turns in range(4)]
    best = int(np.argmax(scores))
    return best if scores[best] > max(1.3 * scores[0], scores[0] + 3) else 0


def _distinct(numbers: list[Number]) -> list[Number]:
    """Two regions may reach over the same ink. The longer reading of it stays."""
    kept: list[Number] = []
    boxes = np.empty((0, 4))
    for number in sorted(numbers, key=lambda each: (-len(each.text), -each.confidence)):
        own = np.array(number.box)
        shared = (np.minimum(boxes[:, 2:], own[2:]) - np.maximum(boxes[:, :2], own[:2]) + 1).clip(0)
        if not (shared.prod(axis=1) > 0.5 * (own[2:] - own[:2] + 1).prod()).any():
            kept.append(number)
            boxes = np.vstack([boxes, own])
    return kept


def _laid_out(numbers: list[Number], colours: Pixels, tilt: float) -> Writing:
    if not numbers:
        return Writing([])
    height, width = colours.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), tilt, 1)
    boxes: list[Box] = []
    for number in numbers:
        sizes = np.array([each.box for each in number.digits]).reshape(-1, 2, 2)
        centres, halves = (
            sizes.mean(axis=1) @ matrix[:, :2].T + matrix[:, 2],
            np.ptp(sizes, axis=1) / 2,
        )
        boxes.append(around(map(tuple, np.c_[centres - halves, centres + halves].tolist())))
    grid = grid_of(boxes, lines_of(boxes))
    if len(grid) > 1 and len(set(map(len, grid))) == 1:
        level = cv2.warpAffine(
            cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY),
            matrix,
            (width, height),
            borderMode=cv2.BORDER_REPLICATE,
        )
        grid = with_empty_lines(grid, boxes, np.asarray(level))
    return Writing([[None if place is None else numbers[place] for place in row] for row in grid])


def _moved(writing: Writing, colours: Pixels, turns: int) -> Writing:
    height, width = colours.shape[:2]

    def back(box: Box) -> Box:
        left, top, right, bottom = box
        return (
            box,
            (top, height - right, bottom, height - left),
            (width - right, height - bottom, width - left, height - top),
            (width - bottom, left, width - top, right),
        )[turns]

    return writing.reboxed(back)
