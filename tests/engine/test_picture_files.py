"""PDFs as other programs write them."""

import io

import numpy as np
import pytest
from PIL import PngImagePlugin

pytest.importorskip("pypdfium2")

from digitpad_engine.reading.files import count_pages, decode_page
from tests.shapes import ink_of, on_paper

FILLED_FORM = b"""%PDF-1.4
1 0 obj <</Type/Catalog /Pages 2 0 R /AcroForm <</Fields [4 0 R] /NeedAppearances true
  /DR <</Font <</Helv <</Type/Font /Subtype/Type1 /BaseFont/Helvetica>> >> >> >> >> endobj
2 0 obj <</Type/Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type/Page /Parent 2 0 R /MediaBox [0 0 200 80] /Annots [4 0 R]>> endobj
4 0 obj <</Type/Annot /Subtype/Widget /FT/Tx /T (sum) /V (4073) /Rect [20 20 180 60] /F 4
  /P 3 0 R /DA (/Helv 28 Tf 0 g)>> endobj
trailer <</Root 1 0 R>>
%%EOF
"""


def saved(kind, **options):
    on_paper(ink_of("47", 4, 5)).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "clutter", [b"\xef\xbb\xbf", b"\r\n", b"Content-Type: application/pdf\n\n"]
)
def test_a_pdf_may_begin_with_clutter(clutter):
    clean = saved("PDF")
    assert count_pages(clutter + clean) == 1
    assert np.array_equal(decode_page(clutter + clean)[1], decode_page(clean)[1])


def test_a_picture_that_mentions_a_pdf_is_still_a_picture():
    (notes := PngImagePlugin.PngInfo()).add_text("Source", "%PDF-1.7")
    assert np.array_equal(decode_page(saved("PNG", pnginfo=notes))[1], decode_page(saved("PNG"))[1])


def test_a_forms_filled_fields_are_read(read):
    assert read(FILLED_FORM).text == "4073"
