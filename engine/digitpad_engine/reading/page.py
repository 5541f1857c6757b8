"""Reads a picture: straighten, find the cells, read them, check the columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import prod

from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.writing import EVEN_ODDS, Box, Cell, Judge, Table, Writing, around
from digitpad_engine.reading.cells import cell_of, parts_of
from digitpad_engine.reading.columns import among_single_digits, checked
from digitpad_engine.reading.crops import Crop, whole
from digitpad_engine.reading.doubt import TRUSTED
from digitpad_engine.reading.finding import Layout, Piece, find_cells
from digitpad_engine.reading.ink import SMALLEST_WRITING
from digitpad_engine.reading.layout import grid_of, lines_of, table_of
from digitpad_engine.reading.lone_line import lone_line
from digitpad_engine.reading.orientation import turns_needed
from digitpad_engine.reading.paper import with_paper
from digitpad_engine.reading.pixels import Matrix, Pixels, quarter_turned, scaling
from digitpad_engine.reading.ruled import CellInk
from digitpad_engine.reading.straightening import straightened
from digitpad_engine.reading.transcription import Transcript, transcribed

MAX_LINES = 3_000
CROP = 300  # pixels: a smaller picture may be one number

type Check = Callable[[list[Transcript]], list[Transcript]]
type Transcripts = dict[Crop, Transcript]


def read_page(
    colours: Pixels, scale: float, judge: Judge, turns: int | None = None
) -> tuple[Writing, int]:
    """Return the writing, and the clockwise quarter turns that bring the picture upright.

    The turns are found out unless they are given. Boxes are in the picture's own pixels, of
    which `scale` make one of `colours`.
    """
    layout, turns = _layout(with_paper(colours), scaling(scale), judge, turns)
    crops = [
        line for table in layout.tables for row in table for cell in row for line in cell.lines
    ]
    crops += [piece.line for piece in layout.pieces]
    if len(crops) > MAX_LINES:
        raise DigitpadError(f"There are more than {MAX_LINES:,} pieces of writing, the limit.")
    transcripts = dict(zip(crops, transcribed(crops, judge), strict=True))
    tables = [_ruled_table(cells, transcripts) for cells in layout.tables]
    pieces = [
        piece
        for piece in layout.pieces
        if not piece.is_faint or _is_number(transcripts[piece.line])
    ]
    if any(tables):
        pieces = _beside_tables(pieces, transcripts)
    tables.append(_unruled_table(pieces, transcripts))
    return Writing([table for table in tables if table]), turns


def _layout(
    colours: Pixels, to_picture: Matrix, judge: Judge, turns: int | None
) -> tuple[Layout, int]:
    if len(colours) < SMALLEST_WRITING:
        return Layout([], []), turns or 0
    upright, back = quarter_turned(colours, turns or 0)
    line = lone_line(upright)
    if line is None:
        page = straightened(colours, to_picture)
        needed = turns_needed(page) if turns is None else turns
        layout = find_cells(page.turned(needed))
        if layout.tables or max(colours.shape) > CROP:
            return layout, needed
        line = whole(upright)
        if layout.pieces and not _is_one_digit(line, layout.pieces, judge):
            return layout, needed
    line = Crop(line.grey, to_picture @ back @ line.to_picture)
    return Layout([], [Piece((0, 0, 1, 1), line)]), turns or 0


def _is_one_digit(picture: Crop, pieces: list[Piece], judge: Judge) -> bool:
    """Whether a faint or blotchy digit has only fallen apart, and reads better whole."""
    crops = [picture, *(piece.line for piece in pieces)]
    as_one, *apart = (each.best for each in transcribed(crops, judge, with_words=False))
    is_digit = len(as_one.text) == 1 and as_one.text.isdecimal()
    rival = prod(hypothesis.probability for hypothesis in apart)
    return is_digit and as_one.probability > max(TRUSTED, rival)


def _ruled_table(inks: list[list[CellInk]], transcripts: Transcripts) -> Table | None:
    for column in zip(*inks, strict=True):
        _check(_lone_lines(column), checked, transcripts)
    # The marks for an exam's questions run along a row.
    for line in inks if len(inks[0]) > 2 * len(inks) else zip(*inks, strict=True):
        _check(_lone_lines(line), among_single_digits, transcripts)
    cells = [
        [cell_of(ink, [transcripts[line] for line in ink.lines]) for ink in row] for row in inks
    ]
    if all(cell.is_empty for row in cells for cell in row):
        return None
    return Table(around(ink.box for row in inks for ink in row), cells)


def _is_number(transcript: Transcript) -> bool:
    """What shows through from the back is mirrored, and reads as no number."""
    best = transcript.best
    return not transcript.words and best.text[-1:].isdecimal() and best.probability > EVEN_ODDS


def _beside_tables(pieces: list[Piece], transcripts: Transcripts) -> list[Piece]:
    """There, a dash is the rest of a rule, and a lone 1 may be a staple or the sheet's edge."""
    for piece in pieces:
        if transcripts[piece.line].best.text == "1":
            transcripts[piece.line] = replace(transcripts[piece.line], is_misfit=True)
    return [piece for piece in pieces if transcripts[piece.line].best.text != "-"]


def _unruled_table(pieces: list[Piece], transcripts: Transcripts) -> Table | None:
    """Only what reads as something is laid out, as stains and the desk have no rows."""
    pieces = [piece for piece in pieces if _is_writing(transcripts[piece.line], len(pieces))]
    if not pieces:
        return None
    boxes = [piece.box for piece in pieces]
    grid = grid_of(boxes, lines_of(boxes))
    if len(set(map(len, grid))) == 1:
        for column in zip(*grid, strict=True):
            _check(
                [pieces[place].line for place in column if place is not None], checked, transcripts
            )
    cells: list[Cell] = []
    level: list[Box] = []
    for piece in pieces:
        parts = parts_of(transcripts[piece.line])
        left, top, right, bottom = piece.box
        width = (right - left) / max(1, len(parts))
        cells += parts
        level += [
            (left + n * width, top, left + (n + 1) * width, bottom) for n in range(len(parts))
        ]
    return table_of(cells, level, lines_of(level)) if cells else None


def _is_writing(transcript: Transcript, count: int) -> bool:
    if transcript.words:
        return bool(transcript.words.text) or count == 1
    if transcript.best.text == "-":  # for none
        return True
    return any(map(str.isalnum, transcript.best.text)) or count == 1


def _lone_lines(inks: Iterable[CellInk]) -> list[Crop]:
    return [ink.lines[0] for ink in inks if len(ink.lines) == 1]


def _check(crops: list[Crop], check: Check, transcripts: Transcripts) -> None:
    transcripts.update(zip(crops, check([transcripts[crop] for crop in crops]), strict=True))
