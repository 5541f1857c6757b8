import numpy as np
import pytest

from engine.errors import DigitpadError
from engine.ink.drawing import Drawing, Stroke
from engine.ink.mnist_form import find_digit
from engine.ink.stroke_file import read_drawings
from engine.ink.strokes import smooth_path
from tests.shapes import SHAPES, drawing_of


def centre_of_mass(image):
    return [np.average(np.arange(28), weights=image.sum(axis)) for axis in (0, 1)]


@pytest.mark.parametrize("digit", SHAPES)
def test_size_and_place_make_no_difference(digit):
    usual = find_digit(drawing_of(SHAPES[digit])).image
    for scale, shift in ((0.25, (20, 0)), (300, (-5000, 70))):
        moved = find_digit(drawing_of(SHAPES[digit], scale, shift)).image
        assert np.abs(moved - usual.astype(int)).mean() < 0.5


@pytest.mark.parametrize("digit", SHAPES)
def test_a_drawing_takes_the_form_of_mnist(mnist, digit):
    image = find_digit(drawing_of(SHAPES[digit])).image
    assert centre_of_mass(image) == pytest.approx(centre_of_mass(mnist.images.sum(0)), abs=0.2)
    assert max((image > 100).any(axis).sum() for axis in (0, 1)) in (19, 20, 21)
    assert image.mean() == pytest.approx(mnist.images[mnist.labels == digit].mean(), rel=0.3)


def test_sparse_points_give_a_round_curve_and_keep_their_corners():
    turn = np.linspace(0, 2 * np.pi, 9)
    circle = smooth_path(np.c_[np.cos(turn), np.sin(turn)], 0.01)
    assert np.hypot(*circle.T)[100:-100].min() > 0.98  # straight lines would dip to 0.92
    corner = smooth_path(np.array([(0.0, 0), (1, 0), (1, 1)]), 0.01)
    assert np.isclose(corner[:, 1] * (1 - corner[:, 0]), 0).all()


def test_what_is_erased_is_gone():
    seven, stray = drawing_of(SHAPES[7]).strokes, np.array([(2.0, 26), (3, 26)])
    cleaned = Drawing((*seven, Stroke(stray), Stroke(stray, erases=True)))
    assert np.array_equal(cleaned.picture(), Drawing(seven).picture())
    assert np.abs(find_digit(cleaned).image / 1 - find_digit(Drawing(seven)).image).mean() < 0.5
    assert find_digit(Drawing((Stroke(stray), Stroke(stray, erases=True)))) is None


def test_a_tables_image_is_untouched_until_it_is_edited(mnist):
    base = np.roll(mnist.images[0], 3, axis=1)
    assert np.array_equal(find_digit(Drawing(base=base)).image, base)
    edited = find_digit(Drawing(drawing_of([[(12, 14), (20, 14)]]).strokes, base)).image
    assert centre_of_mass(edited) == pytest.approx([14, 14], abs=0.5)


@pytest.mark.parametrize("seed", range(40))
def test_any_strokes_give_an_image_with_ink(seed):
    chance = np.random.default_rng(seed)
    strokes = [chance.integers(0, 4, (chance.integers(1, 6), 2)) for _ in range(seed % 3 + 1)]
    assert find_digit(drawing_of(strokes, 10.0 ** chance.integers(-6, 7))).image.max() > 100


@pytest.mark.parametrize(
    "line",
    ["{", "[]", "{}", '{"strokes": 3}', '{"strokes": [[1, 2]]}', '{"strokes": [[[NaN, 1]]]}'],
)
def test_a_bad_line_of_strokes_is_named(tmp_path, line):
    (path := tmp_path / "pen.jsonl").write_text('{"strokes": []}\n\n' + line)
    with pytest.raises(DigitpadError, match=r"pen\.jsonl, line 3"):
        read_drawings(path)
