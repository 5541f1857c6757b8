import contextlib
import io

import numpy as np
import pytest

pytest.importorskip("rapidocr")

from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps

from digitpad_engine.errors import DigitpadError
from digitpad_engine.reading.files import decode_page
from tests.damage import damaged
from tests.shapes import SHAPES, drawing_of, ink_of, on_paper

KINDS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF", "PDF")


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def turned(mask):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(on_paper(mask).rotate(90, expand=True), "JPEG", exif=exif)


def photographed(picture, shadow=0.45):
    """Add a lamp's slope, the hard edge of a shadow, and grain."""
    pixels = np.asarray(picture, float)
    y, x = np.indices(pixels.shape[:2]) / max(picture.size)
    light = (0.9 - 0.25 * y) * np.where(x + 0.3 * y > 0.55, 1 - shadow, 1)
    grain = np.random.default_rng(0).normal(0, 3, pixels.shape)
    return saved(
        Image.fromarray((pixels * light[..., None] + grain).clip(0, 255).astype("u1")), "JPEG"
    )


def sprayed(mask):
    drops = np.random.default_rng(0).random(mask.size[::-1]) < 0.25
    return saved(Image.fromarray(np.asarray(mask) * drops))


def ruled(mask, squared, colour="#7f9fd0", tilt=0.04):
    paper = Image.new("RGB", mask.size, "white")
    for at in range(20, max(mask.size), 55):
        ImageDraw.Draw(paper).line([0, at, mask.width, at + tilt * mask.width], colour, 3)
        if squared:
            ImageDraw.Draw(paper).line([at, 0, at - tilt * mask.height, mask.height], colour, 3)
    paper.paste("#203070", mask=mask)
    return paper


FORMS = {
    **{kind: lambda mask, kind=kind: saved(on_paper(mask), kind) for kind in KINDS},
    "light on dark": lambda mask: saved(on_paper(mask, "white", "#203020")),
    "yellow ink": lambda mask: saved(on_paper(mask, "gold")),
    "red on green": lambda mask: saved(on_paper(mask, "#c02020", "#b0e0b0")),
    "black on yellow": lambda mask: saved(on_paper(mask, "black", "yellow")),
    "white on blue": lambda mask: saved(on_paper(mask, "white", "blue")),
    "dark on orange": lambda mask: photographed(on_paper(mask, "#302030", "#fa961e")),
    "pencil": lambda mask: photographed(on_paper(mask, "#a0a0a0"), shadow=0),
    "dark on nothing": lambda mask: saved(on_paper(mask, "black", (0, 0, 0, 0), "RGBA")),
    "light on nothing": lambda mask: saved(on_paper(mask, "white", (0, 0, 0, 0), "RGBA")),
    "palette": lambda mask: saved(on_paper(mask).quantize(4)),
    "one bit": lambda mask: saved(mask.convert("1")),
    "16 bits": lambda mask: saved(Image.fromarray(60_000 - np.asarray(mask, np.uint16) * 200)),
    "cmyk": lambda mask: saved(on_paper(mask).convert("CMYK"), "JPEG"),
    "turned": turned,
    "sprayed": sprayed,
    "shadow": lambda mask: photographed(on_paper(mask, "#303050")),
    "ruled": lambda mask: photographed(ruled(mask, squared=False)),
    "squared": lambda mask: photographed(ruled(mask, squared=True)),
    "dark squares": lambda mask: saved(ruled(mask, squared=True, colour="#505050", tilt=0)),
    "on a desk": lambda mask: photographed(ImageOps.expand(on_paper(mask), 120, "#403020"), 0),
    "ruled, on a desk": lambda mask: photographed(
        ImageOps.expand(ruled(mask, False), 60, "#403020"), 0
    ),
    "framed": lambda mask: saved(ImageOps.expand(ImageOps.expand(on_paper(mask), 3), 9, "white")),
    "tight crop": lambda mask: saved(on_paper(mask.crop(mask.getbbox()))),
    "tight and light": lambda mask: saved(mask.crop(mask.getbbox())),
    "tiny": lambda mask: saved(on_paper(mask.reduce(10))),
}


@pytest.mark.parametrize("text", ["1", "7", "403\n17"])
@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_picture_is_read(read, form, text):
    assert read(FORMS[form](ink_of(text))).text == text


@pytest.mark.parametrize("pen", [2, 36])
def test_very_thin_and_thick_pens_are_read(read, pen):
    assert read(saved(ink_of("30", pen=pen))).text == "30"


@pytest.mark.parametrize(("scale", "pen"), [(4, 8), (16, 32), (16, 2)])
@pytest.mark.parametrize("digit", [0, 4])
def test_a_picture_gives_the_models_what_its_strokes_would(read, digit, scale, pen):
    (painted,) = read(saved(ink_of(str(digit), scale, pen))).digits
    (drawn,) = read(drawing_of(SHAPES[digit])).digits
    assert np.corrcoef(painted.image.ravel(), drawn.image.ravel())[0, 1] > 0.8


@pytest.mark.parametrize(
    "mark",
    [
        lambda pen: pen.line((180, 470, 1100, 480), 255, 8),
        lambda pen: pen.rectangle((180, 190, 1100, 490), outline=255, width=4),
        lambda pen: pen.ellipse((120, 110, 1160, 570), outline=255, width=8),
        lambda pen: pen.line((170, 60, 170, 840), 255, 6),
    ],
    ids=["underline", "box", "ring", "margin"],
)
def test_lines_around_a_number_are_not_read(read, mark):
    sheet = Image.new("L", (1600, 1100))
    sheet.paste(ink_of("1740"), (200, 200))
    mark(ImageDraw.Draw(sheet))
    assert read(saved(on_paper(sheet))).text == "1740"


@pytest.mark.parametrize("text", ["111", "17", "101", "410341"])
@pytest.mark.parametrize("margin", [2, 8, 40])
def test_a_cropped_number_keeps_its_upright_strokes(read, text, margin):
    mask = ink_of(text, pen=4)
    assert read(saved(ImageOps.expand(mask.crop(mask.getbbox()), margin))).text == text


def test_a_strip_of_mnists_digits_is_not_taken_for_squared_paper(read, mnist):
    strips = (
        np.hstack(mnist.images[at : at + 6]).repeat(4, 0).repeat(4, 1) for at in range(0, 60, 6)
    )
    text = "".join(read(saved(Image.fromarray(each))).text for each in strips)
    assert np.mean(np.array(list(text.replace(" ", "")), int) == mnist.labels[:60]) > 0.95


def test_the_holes_in_a_thick_digit_are_not_taken_for_ink(read):
    mask = Image.new("L", (340, 376))
    for top in (70, 160):
        ImageDraw.Draw(mask).ellipse((100, top, 220, top + 120), outline=255, width=30)
    assert read(saved(mask)).text == "8"


def test_a_straight_one_at_the_edge_is_not_taken_for_a_margin(read):
    mask = ink_of("7", pen=4).crop((0, 45, 260, 250))
    ImageDraw.Draw(mask).line((8, 10, 8, 195), 255, 4)
    assert read(saved(mask)).text == "17"


def test_a_straight_one_among_specks_is_not_taken_for_a_margin(read):
    pen = ImageDraw.Draw(mask := Image.new("L", (400, 400)))
    pen.line((200, 80, 200, 320), 255, 4)
    for speck in ((60, 60), (340, 300)):
        pen.circle(speck, 5, 255)
    assert read(saved(mask)).text == "1"


def test_mnists_own_images_are_read_as_pictures(read, mnist):
    texts = [read(saved(Image.fromarray(each))).text for each in mnist.images[:100]]
    assert np.mean(np.array(texts) == mnist.labels[:100].astype(str)) >= 0.98


def test_boxes_are_in_the_upright_pictures_own_pixels(read):
    mask = ink_of("3", scale=80, pen=40)
    (digit,) = read(turned(mask)).digits
    assert digit.box == pytest.approx(mask.getbbox(), abs=40)


def test_blank_paper_has_no_text_and_a_blot_is_doubted(read):
    paper = Image.new("RGB", (400, 300), "white")
    assert read(saved(paper)).text == ""
    assert read(photographed(paper)).text == ""
    ImageDraw.Draw(paper).circle((200, 150), 90, "black")
    assert read(saved(paper)).doubtful or not read(saved(paper)).text


def in_boxes(mask):
    pen = ImageDraw.Draw(mask)
    for left in range(40, mask.width - 150, 200):
        pen.rectangle((left, 10, left + 200, 275), outline=255, width=5)
    return mask


def printed(text, size=(700, 110)):
    page = Image.new("L", size, 235)
    ImageDraw.Draw(page).text((20, 15), text, 20, ImageFont.load_default(60), spacing=30)
    return page


def framed(picture, colour):
    page = Image.new("RGB", (640, 480), colour)
    page.paste(picture, (170, 90))
    return page


HARD = {
    **{
        text: lambda text=text: on_paper(ink_of(text))
        for text in ("3.14", "7,30", "-43", "3/4", "13/07/3014", "17 34")
    },
    "3007": lambda: on_paper(ink_of("3007", pitch=11.5), "navy"),
    "407314": lambda: on_paper(in_boxes(ink_of("407314", pen=8))),
    "9265038147": lambda: printed("9265038147"),
    "3": lambda: framed(ink_of("3", pen=20), "white"),
    "7": lambda: framed(on_paper(ink_of("7", 5, 6).crop((-80, -70, 220, 230))), "#444"),
    "4": lambda: on_paper(ink_of("4", pen=20).crop((60, 30, 230, 260)).resize((14, 20))),
    "1": lambda: ink_of("1", pen=25).crop((0, 0, 280, 280)).resize((16, 16)),
    "0": lambda: Image.open(
        io.BytesIO(saved(ink_of("0", pen=30).resize((28, 28)), "JPEG", quality=25))
    ),
}


@pytest.mark.parametrize("text", HARD)
def test_signs_boxes_print_and_tiny_pictures_are_read(read, text):
    assert read(saved(HARD[text]())).text == text


CELLS = [
    ["17", "403", "3.4"],
    ["70", "", "11"],
    ["", "", ""],
    ["314", "-7", "40"],
    ["43", "71", "0.7"],
]


def table_of(cells, ruled):
    sheet = Image.new("L", (1100, 800))
    for row, line in enumerate(cells):
        for column, text in enumerate(line):
            if text:
                ink = ink_of(text, 3, 4)
                sheet.paste(ink, (130 + 290 * column + 15 * (row % 2), 120 + 110 * row))
    for line in range(6 * ruled):
        ImageDraw.Draw(sheet).line((100, 100 + 110 * line, 970, 100 + 110 * line), 200, 2)
        ImageDraw.Draw(sheet).line(
            (100 + 290 * min(line, 3), 100, 100 + 290 * min(line, 3), 650), 200, 2
        )
    return sheet


@pytest.mark.parametrize("degrees", [0, 4, -3, 90, 180, 268])
@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_rows_columns_and_empty_cells(read, ruled, degrees):
    sheet = table_of(CELLS, ruled).rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    writing = read(photographed(on_paper(sheet, "#203050"), shadow=0.2))
    assert writing.rows == [row for row in CELLS if ruled or any(row)]
    assert all(
        np.asarray(sheet.crop(digit.box)).max() > 200
        for digit in writing.digits
        if digit.value != 1
    )


def test_a_line_of_large_digits_is_read_once(read):
    photo = on_paper(ink_of("4031\n7140", 40, 30), "#223").resize((4000, 3000))
    assert read(saved(photo, "JPEG")).text == "4031\n7140"


def test_words_are_never_read_as_numbers(read):
    page = printed("Total sold      4096\nSOS lollipops\nBob Zoo       17.5", (800, 330))
    assert read(saved(page)).text == "4096\n17.5"
    assert read(saved(printed("Hello").reduce(2))).text == ""


@pytest.mark.parametrize("word", ["So", "Zoo", "loss", "ISO", "Oil", "ID", "is"])
def test_a_word_of_letters_that_look_like_digits_is_no_trusted_number(read, word):
    writing = read(saved(printed(word, (220, 110)).reduce(2)))
    assert all(number.doubtful for number in writing.numbers)


@pytest.mark.parametrize("text", ["4307.", "43."])
def test_a_point_that_only_closes_an_amount_is_left_out(read, text):
    assert read(saved(on_paper(ink_of(text)))).text == text.removesuffix(".")


def test_a_bad_picture_is_refused_with_the_reason():
    for data, reason in (
        (saved(Image.new("1", (9000, 8000))), "64 megapixels"),
        (saved(ink_of("7"))[:-200], "damaged, cut off"),
        (b"plain words", "not a PNG"),
    ):
        with pytest.raises(DigitpadError, match=reason):
            decode_page(data)


@pytest.mark.parametrize("kind", KINDS)
def test_any_damage_gives_a_picture_or_the_expected_error(kind):
    for data in damaged(saved(ink_of("7").reduce(8), kind), 40):
        with contextlib.suppress(DigitpadError):
            assert decode_page(data)[1].ndim == 3
