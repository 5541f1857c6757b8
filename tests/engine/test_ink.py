import contextlib
from dataclasses import replace

import numpy as np
import pytest

from digitpad_engine.arrays import NOT_A_DIGIT
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.drawing import Drawing, Stroke
from digitpad_engine.ink.stroke_file import read_drawings
from digitpad_engine.ink.strokes import smooth_path
from digitpad_engine.ink.styles import generate
from digitpad_engine.ink.writing import Cell, Number
from digitpad_engine.jobs.models import judge
from digitpad_engine.reading.decoding import Hypothesis
from digitpad_engine.reading.pen import read_strokes
from tests.damage import damaged
from tests.shapes import SHAPES, STRANGE, drawing_of, side_by_side, write_strokes


@pytest.fixture
def seen(read):
    """Return the one image that the models get for a drawing."""

    def seen(drawing):
        (digit,) = read(drawing).digits
        return digit.image.astype(float)

    return seen


def centre_of_mass(image):
    return [np.average(np.arange(28), weights=image.sum(axis)) for axis in (0, 1)]


@pytest.mark.parametrize("digit", SHAPES)
def test_size_and_place_make_no_difference(seen, digit):
    usual = seen(drawing_of(SHAPES[digit]))
    for scale, shift in ((0.25, (20, 0)), (300, (-5000, 70))):
        assert np.abs(seen(drawing_of(SHAPES[digit], scale, shift)) - usual).mean() < 0.5


@pytest.mark.parametrize("digit", SHAPES)
def test_a_drawing_takes_the_form_of_mnist(seen, mnist, digit):
    image = seen(drawing_of(SHAPES[digit]))
    assert centre_of_mass(image) == pytest.approx(centre_of_mass(mnist.images.sum(0)), abs=0.2)
    assert max((image > 100).any(axis).sum() for axis in (0, 1)) in (19, 20, 21)
    assert image.mean() == pytest.approx(mnist.images[mnist.labels == digit].mean(), rel=0.35)


def test_sparse_points_give_a_round_curve_and_keep_their_corners():
    turn = np.linspace(0, 2 * np.pi, 9)
    circle = smooth_path(np.c_[np.cos(turn), np.sin(turn)], 0.01)
    assert np.hypot(*circle.T)[100:-100].min() > 0.98  # straight lines would dip to 0.92
    corner = smooth_path(np.array([(0.0, 0), (1, 0), (1, 1)]), 0.01)
    assert np.isclose(corner[:, 1] * (1 - corner[:, 0]), 0).all()


def test_what_is_erased_is_gone(read, seen):
    seven, stray = drawing_of(SHAPES[7]).strokes, np.array([(2.0, 12), (2, 26)])
    cleaned = Drawing((*seven, Stroke(stray), Stroke(stray, erases=True)))
    assert np.array_equal(cleaned.cells(), Drawing(seven).cells())
    assert np.array_equal(seen(cleaned), seen(Drawing(seven)))
    assert read(Drawing((Stroke(stray), Stroke(stray, erases=True)))).text == ""


def test_a_tables_image_is_untouched_until_it_is_edited(seen, mnist):
    base = np.roll(mnist.images[0], 3, axis=1)
    assert np.array_equal(seen(Drawing(base=base)), base)
    edited = seen(Drawing(drawing_of([[(12, 14), (20, 14)]]).strokes, base))
    assert centre_of_mass(edited) == pytest.approx([14, 14], abs=0.5)


@pytest.mark.parametrize(
    ("text", "strokes"),
    [
        ("1", [[(6, 14), (15, 3), (15, 3.1), (15, 25)]]),
        ("1", [[(10, 8), (15, 3), (15, 24)], [(9, 25), (21, 25)]]),
        ("7", [*SHAPES[7], [(11, 15), (22, 15)]]),
        ("0", [*SHAPES[0], [(20, 4), (8, 24)]]),
        ("6", [[(20, 4), (8, 4), (8, 24), (20, 24), (20, 14), (8, 14)]]),
        ("4", [[(10, 4), (8, 16), (16, 16)], [(18.5, 4), (18, 25)]]),
        ("5", [[(10, 6), (9, 13), (16, 12), (19, 18), (15, 24), (8, 22)], [(13, 4), (22, 4)]]),
        ("3", [*SHAPES[3], [(2, 2)]]),
        ("1", [[(5, 15), (12, 9), (19, 3), (19, 3.1), (13, 25)]]),
    ],
    ids=[
        "upstroke",
        "foot",
        "crossed",
        "slashed",
        "boxy",
        "loose 4",
        "loose 5",
        "stray dot",
        "leaning",
    ],
)
def test_styles_that_mnist_lacks_are_read(read, text, strokes):
    reading = read(drawing_of(strokes))
    assert (reading.text, reading.doubtful) == (text, False)


@pytest.mark.parametrize(
    "strokes",
    [
        [[(6, 24), (14, 4), (22, 24)], [(9, 17), (19, 17)]],
        [[(4, 6), (9, 22), (14, 10), (19, 22), (24, 6)]],
        [np.random.default_rng(1).uniform(4, 24, (25, 2))],
        [[(x, y) for y in range(6, 22) for x in (7, 21)]],
    ],
    ids=["A", "W", "scribble", "blob"],
)
def test_what_is_no_digit_is_doubted_but_still_guessed(read, strokes):
    reading = read(drawing_of(strokes))
    assert reading.doubtful
    assert reading.digits


@pytest.mark.parametrize("text", ["11", "47", "3014", "41\n730"])
def test_separate_digits_are_read_in_order(read, text):
    assert read(drawing_of(side_by_side(text)[::-1])).text == text


@pytest.mark.parametrize("text", ["3.14", "-47", "10,3", "3/4", "13/07/3014", "41 70", "-0.7\n13"])
def test_signs_and_spaces_are_read_as_written(read, text):
    reading = read(drawing_of(side_by_side(text)))
    assert (reading.text, reading.doubtful) == (text, False)


@pytest.mark.parametrize("text", ["3003", "407", "730"])
def test_digits_that_overlap_are_told_apart_by_their_strokes(read, text):
    assert read(drawing_of(side_by_side(text, pitch=11.5))).text == text


def test_erasing_a_link_parts_two_digits(read):
    first, second = side_by_side("77", pitch=24)
    linked = Stroke(np.array([*first, *second[::-1]], float))
    rubber = Stroke(np.array([(14.5, 24), (33.5, 24)]), erases=True)
    assert read(Drawing((linked, rubber))).text == "77"


def test_a_click_is_no_digit_and_a_strange_mark_is_not_dropped_in_silence(read):
    assert read(drawing_of([[(3, 3)]])).text == ""
    assert read(drawing_of(STRANGE)).doubtful


@pytest.mark.parametrize("seed", range(40))
def test_any_strokes_give_a_reading(read, seed):
    chance = np.random.default_rng(seed)
    strokes = [chance.integers(0, 4, (chance.integers(1, 6), 2)) for _ in range(seed % 3 + 1)]
    reading = read(drawing_of(strokes, 10.0 ** chance.integers(-6, 7)))
    assert bool(reading.digits) == any(np.ptp(each, axis=0).any() for each in strokes)
    assert all(digit.image.max() > 100 for digit in reading.digits)


def test_the_generator_is_seeded_and_makes_every_kind():
    (images, labels), (again, _), (other, _) = (generate(500, 200, seed) for seed in (1, 1, 2))
    assert np.array_equal(images, again)
    assert not np.array_equal(images, other)
    assert np.bincount(labels).tolist() == [50] * NOT_A_DIGIT + [200]


def test_styles_are_learnt_but_never_validated_on(train):
    run = train(styles=True)
    assert (run.record.training_rows, run.validation().probabilities.shape) == (900, (100, 10))
    assert run.record.validation_accuracy > 0.8


@pytest.mark.parametrize(
    "line",
    ["{", "[]", "{}", '{"strokes": 3}', '{"strokes": [[1, 2]]}', '{"strokes": [[[NaN, 1]]]}'],
)
def test_a_bad_line_of_strokes_is_named(tmp_path, line):
    (path := tmp_path / "pen.jsonl").write_text('{"strokes": []}\n\n' + line)
    with pytest.raises(DigitpadError, match=r"pen\.jsonl, line 3"):
        read_drawings(path)


def test_any_damage_to_strokes_gives_drawings_or_the_expected_error(read, tmp_path):
    path = write_strokes(tmp_path / "pen.jsonl", SHAPES[4], SHAPES[7])
    for data in damaged(path.read_bytes(), 300):
        path.write_bytes(data)
        with contextlib.suppress(DigitpadError):
            assert all(len(read(drawing).text) < 6 for drawing, _ in read_drawings(path))


def test_a_lone_digit_is_doubted_when_the_model_is_unsure_which_it_is():
    def torn(images):
        probabilities = np.zeros((len(images), 10), np.float32)
        probabilities[:, [1, 7, 4]] = 0.48, 0.42, 0.1
        return probabilities, np.zeros(len(images), np.float32)

    strokes = drawing_of([[(12, 6), (16, 4), (15, 24)]]).pieces()
    (number,) = read_strokes(strokes, torn).numbers
    assert (number.text, number.doubtful, number.digits[0].doubtful) == ("1", True, True)


def test_a_digit_that_its_context_overrules_keeps_its_real_probabilities():
    pytest.importorskip("cv2")
    from digitpad_engine.reading.cells import digit_chances

    hypotheses = [Hypothesis("47", "47", 0.45), Hypothesis("41", "41", 0.55)]
    assert digit_chances(hypotheses)[1, [1, 7]] == pytest.approx([0.55, 0.45])


def test_two_taps_far_apart_are_doubted():
    taps = [np.array([(0.0, 0)]), np.array([(40.0, 40)])]
    assert read_strokes(taps, judge, 1.5).doubtful


def test_another_models_digits_leave_a_cells_words_as_they_are():
    number = Number("12", (0, 0, 1, 1), 1.0, False, ())
    cell = Cell("Total 12 kg", number.box, False, (number,))
    assert cell.changed(lambda old: replace(old, text="17")).text == "Total 17 kg"
