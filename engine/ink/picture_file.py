"""Decodes a picture to upright 8-bit colour, at a size that is quick to work on."""

import io
import struct
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from engine.errors import DigitpadError, explained
from engine.ink.paper import ink_pieces
from engine.ink.picture import Picture

FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TIFF")
MAX_PIXELS = 64_000_000
LONGEST_SIDE = (200, 1_400)  # smaller and larger pictures are scaled to these
# Pillow's decoders report damage in all of these ways.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, OverflowError, struct.error)


def read_picture(source: Path | bytes) -> Picture:
    """Read a file, or the bytes of a pasted picture."""
    name = source.name if isinstance(source, Path) else "The pasted picture"
    with explained(f"read {source if isinstance(source, Path) else name}"):
        file = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    try:
        with file, warnings.catch_warnings(action="ignore"):
            size, colours = _decode(Image.open(file, formats=FORMATS))
    except Image.DecompressionBombError:
        raise DigitpadError(
            f"{name} has more than {MAX_PIXELS // 10**6} megapixels, which is the limit."
        ) from None
    except UnidentifiedImageError:
        raise DigitpadError(f"{name} is not a PNG, JPEG, BMP, WebP or TIFF picture.") from None
    except DAMAGE as error:
        raise DigitpadError(f"{name} is damaged or cut off ({error}).") from error
    scale = np.divide(size, colours.shape[1::-1])
    return Picture(name, size, [piece * scale for piece in ink_pieces(colours)], colours)


def _decode(image: Image.Image) -> tuple[tuple[int, int], NDArray[np.uint8]]:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    scale = np.clip(max(image.size), *LONGEST_SIDE) / max(image.size)
    working = (max(1, round(width * scale)), max(1, round(height * scale)))
    image.draft(None, working)  # a JPEG decodes several times faster at a reduced size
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
