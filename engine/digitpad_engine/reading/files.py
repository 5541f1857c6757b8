"""Decodes a page of a picture or a PDF to upright 8-bit colour."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from digitpad_engine.errors import DigitpadError, explained

FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF")
MAX_PIXELS = 64_000_000
MAX_PAGES = 10_000
LONGEST_SIDE = 4_000  # a larger picture is reduced to this, or a long strip to as many pixels
PDF_DPI = 300
PDF_HEAD = 1_024  # bytes, within which readers look for a PDF's mark
# The decoders report damage in all of these ways.
DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    OverflowError,
    RuntimeError,
    KeyError,
    struct.error,
)

register_heif_opener(thumbnails=False)


def count_pages(source: Path | bytes) -> int:
    with _opened(source) as (name, file):
        if _is_pdf(file):
            with closing(pypdfium2.PdfDocument(file)) as document:
                pages = len(document)
        else:  # the other kinds' further frames are animations or previews
            image = Image.open(file, formats=FORMATS)
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if pages > MAX_PAGES:
        raise DigitpadError(f"{name} has more than {MAX_PAGES:,} pages, which is the limit.")
    return pages


def decode_page(
    source: Path | bytes, page: int = 0, side: int = LONGEST_SIDE
) -> tuple[tuple[int, int], NDArray[np.uint8]]:
    """Return the page's own width and height, and its colours at a size that is quick to read."""
    with _opened(source) as (_, file):
        if _is_pdf(file):
            with closing(pypdfium2.PdfDocument(file)) as document:
                document.init_forms()  # or filled fields are left blank
                sheet = document[page]
                scale = min(PDF_DPI / 72, side / max(sheet.get_size()))
                return _decode(sheet.render(scale).to_pil(), side)
        image = Image.open(file, formats=FORMATS)
        if page:
            image.seek(page)
        return _decode(image, side)


def _is_pdf(file: IO[bytes]) -> bool:
    """A PDF may begin with some clutter, but a picture's metadata may also mention one."""
    head = file.read(PDF_HEAD)
    file.seek(0)
    if b"%PDF-" not in head:
        return False
    try:
        Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        return True
    finally:
        file.seek(0)
    return False


@contextmanager
def _opened(source: Path | bytes) -> Iterator[tuple[str, IO[bytes]]]:
    name = source.name if isinstance(source, Path) else "The pasted picture"
    with explained(f"read {source if isinstance(source, Path) else name}"):
        file = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    try:
        with file, warnings.catch_warnings(action="ignore"):
            yield name, file
    except Image.DecompressionBombError:
        raise DigitpadError(
            f"{name} has more than {MAX_PIXELS // 10**6} megapixels, which is the limit."
        ) from None
    except UnidentifiedImageError:
        raise DigitpadError(
            f"{name} is not a PNG, JPEG, HEIC, AVIF, WebP, GIF, BMP, TIFF or PDF file."
        ) from None
    except DAMAGE as error:
        raise DigitpadError(f"{name} is damaged, cut off or locked ({error}).") from error


def _decode(image: Image.Image, side: int) -> tuple[tuple[int, int], NDArray[np.uint8]]:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    scale = min(1, side / (width * height / 0.75) ** 0.5, 4 * side / max(image.size))
    working = (max(1, round(width * scale)), max(1, round(height * scale)))
    # A JPEG decodes several times faster at a reduced size.
    image.draft(None, (working[0] * 9 // 10 + 1, working[1] * 9 // 10 + 1))
    image.load()
    if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        width, height, working = height, width, working[::-1]
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode in ("I", "F") or image.mode.startswith("I;"):  # more than 8 bits of grey
        grey = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0).clip(0)
        image = Image.fromarray((grey * (255 / (grey.max() or 1))).astype(np.uint8))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image = image.resize(working, Image.Resampling.BILINEAR, reducing_gap=2)
    return (width, height), _opaque(np.asarray(image))


def _opaque(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Put paper behind whatever is transparent."""
    if pixels.shape[2] == 3:
        return pixels
    colours, alpha = pixels[..., :3], pixels[..., 3:] / np.float32(255)
    solid = alpha[..., 0] >= alpha.max() / 2
    paper = np.median(colours[solid], axis=0)
    filled = solid.sum() / (solid.any(axis=0).sum() * solid.any(axis=1).sum())
    is_photo = filled > 0.7 and np.ptp(colours[solid], axis=0).max() > 40
    if not is_photo:  # all that shows is ink
        paper = np.full(3, 0 if paper.min() > 127 else 255)
    return np.asarray((colours * alpha + paper * (1 - alpha)).round(), np.uint8)
