"""Whole pages, made from MNIST's test digits, which no model has learnt."""

import numpy as np
import pytest

pytest.importorskip("rapidocr")

import cv2
from PIL import Image, ImageDraw, ImageFont

from digitpad_engine.reading.columns import among_single_digits, checked
from digitpad_engine.reading.decoding import Hypothesis
from digitpad_engine.reading.transcription import Transcript
from tests.engine.test_pictures import photographed, printed, saved
from tests.shapes import ink_of, on_paper

CELL_WIDTH, CELL_HEIGHT, MARGIN = 170, 72, 110
DIGIT = 50  # pixels
FONT = ImageFont.load_default(34)


def random_cells(seed, rows=9, columns=5):
    numbers = np.random.default_rng(seed).integers(-100, 1_000, (rows, columns))
    return [[str(number) if number >= 0 else "" for number in row] for row in numbers]


def sheet_of(cells, mnist, seed=0, ruled=True):
    """Return a table's ink. Digits are written, and anything else is printed."""
    random = np.random.default_rng(seed)
    right, bottom = MARGIN + CELL_WIDTH * len(cells[0]), MARGIN + CELL_HEIGHT * len(cells)
    sheet = Image.new("L", (right + MARGIN, bottom + MARGIN))
    pen = ImageDraw.Draw(sheet)
    for y, row in enumerate(cells):
        for x, text in enumerate(row):
            left, top = MARGIN + CELL_WIDTH * x + 14, MARGIN + CELL_HEIGHT * y + 11
            if not text.isdecimal():
                pen.text((left, top + 4), text, 255, FONT)
                continue
            for digit in text:
                image = random.choice(mnist.images[mnist.labels == int(digit)])
                ink = Image.fromarray(image).resize((DIGIT, DIGIT), Image.Resampling.BICUBIC)
                first, _, last, _ = ink.getbbox()
                sheet.paste(255, (left - first, top + int(random.integers(-4, 5))), ink)
                left += last - first + 1
    if ruled:
        for y in range(MARGIN, bottom + 1, CELL_HEIGHT):
            pen.line((MARGIN, y, right, y), 190, 2)
        for x in range(MARGIN, right + 1, CELL_WIDTH):
            pen.line((x, MARGIN, x, bottom), 190, 2)
    return sheet


def from_the_side(sheet, steepness):
    width, height = sheet.size
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    inset = steepness * width
    moved = corners + np.float32([(inset, 20), (-inset, 50), (0, 0), (10, -25)])
    homography = cv2.getPerspectiveTransform(corners, moved)
    return Image.fromarray(cv2.warpPerspective(np.asarray(sheet), homography, sheet.size))


def photo_of(sheet):
    return photographed(on_paper(sheet, "#203050"), shadow=0.25)


@pytest.mark.parametrize(("ruled", "steepness"), [(True, 0), (True, 0.15), (False, 0)])
def test_pages_are_read_right_and_what_is_wrong_is_marked(read, mnist_test, ruled, steepness):
    wrong, marked = [], []
    for seed in range(3):
        cells = random_cells(seed)
        writing = read(photo_of(from_the_side(sheet_of(cells, mnist_test, seed, ruled), steepness)))
        assert np.shape(writing.rows) == np.shape(cells)
        wrong += np.not_equal(writing.rows, cells).ravel().tolist()
        marked += [cell.doubtful for row in writing.cells for cell in row]
    assert np.mean(wrong) < 0.06
    assert np.mean(np.array(wrong) & ~np.array(marked)) < 0.03
    assert np.mean(marked) < 0.15


def test_a_page_saved_again_as_jpeg_gives_the_same_grid(read, mnist_test):
    page = on_paper(from_the_side(sheet_of(random_cells(5), mnist_test), 0.05))
    copies = [saved(page, "JPEG", quality=quality) for quality in (95, 60, 30)]
    assert {np.shape(read(copy).rows) for copy in copies} == {(9, 5)}


def test_each_table_keeps_its_printed_header(read, mnist_test):
    headers = (["Name", "Score", "Total"], ["Day", "Rain"])
    page = Image.new("L", (760, 1_000))
    for place, header in enumerate(headers):
        cells = [header, *random_cells(place, 3, len(header))]
        page.paste(sheet_of(cells, mnist_test), (0, 470 * place))
    tables = read(photo_of(page)).tables
    assert [len(table.cells) for table in tables] == [4, 4]
    for table, header in zip(tables, headers, strict=True):
        assert [(cell.text, cell.doubtful) for cell in table.cells[0]] == [
            (word, False) for word in header
        ]


def test_ink_that_cannot_be_read_leaves_its_cell_doubtful(read, mnist_test):
    cells = [["12", "34", "56"], ["78", "", "90"], ["21", "43", "65"]]
    sheet = sheet_of(cells, mnist_test)
    corner = np.array([MARGIN + CELL_WIDTH + 30, MARGIN + CELL_HEIGHT + 14])
    scribble = corner + np.random.default_rng(0).random((30, 2)) * (90, 44)
    ImageDraw.Draw(sheet).line(scribble.ravel().tolist(), 255, 3)
    assert read(photo_of(sheet)).cells[1][1].doubtful


@pytest.mark.parametrize("text", ["12:45", "+3", "<5", ">300", "40%", "(25)", "120/80"])
def test_signs_are_read(read, text):
    assert read(saved(printed(text, (320, 110)))).text == text


@pytest.mark.parametrize("size", [(8_000, 60), (60, 8_000), (3_000, 2_000)])
def test_a_large_blank_picture_has_nothing_in_it(read, size):
    assert read(saved(Image.new("L", size, 240))).tables == []


def transcript_of(options):
    hypotheses = [Hypothesis(text, text, share) for text, share in options.items()]
    return Transcript(None, None, hypotheses)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"146": 0.7, "14.6": 0.3}, ("14.6", False)),
        ({"146": 0.999, "14.6": 0.001}, ("146", True)),
        ({"14.6": 0.9, "146": 0.1}, ("14.6", False)),
    ],
)
def test_a_column_settles_a_faint_point_but_changes_no_clear_reading(options, expected):
    column = [transcript_of({text: 1.0}) for text in ("12.5", "9.0", "13.1", "11.8")]
    last = checked([*column, transcript_of(options)])[-1]
    assert (last.best.text, last.is_misfit) == expected


def test_a_number_beside_a_printed_label_is_a_number(read):
    writing = read(saved(printed("Total: 123\nWeight 119\n48 apples", (520, 330))))
    assert writing.text == "123\n119\n48"
    assert "Weight" in writing.rows[1]


def test_a_large_number_does_not_hide_the_smaller_ones(read, mnist_test):
    cells = [["12", "34", "56"], ["78", "90", "21"], ["43", "65", "87"], ["30", "52", "74"]]
    page = Image.new("L", (760, 900))
    page.paste(sheet_of(cells, mnist_test, ruled=False), (0, 330))
    page.paste(ink_of("47", 11, 14), (120, 30))
    assert len(read(saved(on_paper(page))).numbers) == 13


def test_a_boxed_column_of_digits_is_no_tall_one(read, mnist_test):
    cells = [[digit] for digit in "352740"]
    assert read(saved(on_paper(sheet_of(cells, mnist_test)))).rows == cells


def test_a_page_in_faint_pencil_is_read(read, mnist_test):
    sheet = sheet_of(random_cells(1, 4, 3), mnist_test, ruled=False)
    assert len(read(saved(on_paper(sheet, "#d8d8d8"))).numbers) >= 10


def test_a_dash_for_none_keeps_its_place_without_rules(read, mnist_test):
    cells = [["12", "34", "56"], ["78", "", "90"], ["21", "43", "65"]]
    sheet = sheet_of(cells, mnist_test, ruled=False)
    left, top = MARGIN + CELL_WIDTH + 20, MARGIN + CELL_HEIGHT + 36
    ImageDraw.Draw(sheet).line((left, top, left + 30, top - 1), 255, 4)
    assert read(saved(on_paper(sheet))).rows[1][1] == "-"


@pytest.mark.parametrize(("text", "is_misfit"), [("16", True), ("10", False), ("6", False)])
def test_a_longer_number_among_single_digits_is_marked(text, is_misfit):
    column = [transcript_of({digits: 1.0}) for digits in (*"38527", text)]
    assert among_single_digits(column)[-1].is_misfit == is_misfit


def test_a_small_picture_of_two_lines_is_no_single_digit(read):
    assert read(saved(on_paper(ink_of("3\n4", 3, 4)))).text == "3\n4"


def test_a_row_in_pencil_among_rows_in_pen_is_read(read, mnist_test):
    cells = [["12", "34", "56"], ["78", "90", "21"], ["43", "65", "87"]]
    ink = np.array(sheet_of(cells, mnist_test, ruled=False))
    ink[MARGIN + CELL_HEIGHT : MARGIN + 2 * CELL_HEIGHT] //= 7
    assert read(saved(on_paper(Image.fromarray(ink)))).rows == cells
