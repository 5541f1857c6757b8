import json
import unicodedata

import numpy as np
import pytest
from PIL import Image

from digitpad_engine.api.tables import OpenTable
from digitpad_engine.data.source import TableFile
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.ink.samples import Sample
from digitpad_engine.runs.collections import Collection
from tests.jobs import do, predict
from tests.shapes import SHAPES, drawing_of, ink_of, on_paper


def opened(source):
    return do(OpenTable(source)).table


def test_a_collection_is_whole_wherever_a_crash_cuts_it(store, mnist):
    collection = Collection.named(store.home, "Class 3")
    collection.add([Sample(mnist.images[0], 5)])
    first = collection.path.read_bytes()
    collection.add([Sample(drawing_of(SHAPES[7]), 7)])
    both = collection.path.read_bytes()
    assert json.loads(both.splitlines()[1])["strokes"] == np.array(SHAPES[7]).tolist()
    for cut in range(len(first), len(both) - 1, 3):
        collection.path.write_bytes(both[:cut])
        assert opened(collection.source).labels.tolist() == [5]
        collection.add([Sample(drawing_of(SHAPES[3]), 3)] * 2)
        assert opened(collection.source).labels.tolist() == [5, 3]
    assert np.array_equal(opened(collection.source).images[0], mnist.images[0])
    assert Collection.named(store.home, "class  3") == collection


@pytest.mark.parametrize("name", ["", "../up", "a/b", "NUL", "x" * 61, ".hidden"])
def test_a_name_must_be_a_plain_one(store, name):
    with pytest.raises(DigitpadError, match="cannot name a collection"):
        Collection.named(store.home, name)


@pytest.mark.parametrize("name", ["मेरे अंक", "Zoe\u0308", "ตัวเลข", "Anna\u2019s 3.B (2)"])
def test_a_name_may_be_in_any_script(command, store, tmp_path, name):
    (path := tmp_path / "pen.jsonl").write_text(json.dumps({"label": 1, "strokes": SHAPES[1]}))
    command("collect", name, path)
    for form in ("NFC", "NFD"):
        spelt = unicodedata.normalize(form, name)
        assert command("collect", spelt, path, "--json")[0]["added"] == 0
        assert command("inspect", spelt, "--json")[0]["rows"] == 1
    assert len(store.collections()) == 1


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ({"label": "A"}, "line 2: the label is 'A'"),
        ({}, "drawing 2 has no label"),
        ({"format": 2}, "newer"),
    ],
)
def test_bad_labelled_strokes_are_named(tmp_path, second, reason):
    lines = ({"strokes": SHAPES[1]} | each for each in ({"label": 1}, second))
    (path := tmp_path / "pen.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(DigitpadError, match=reason):
        opened(TableFile(path))


def test_folders_of_pictures_are_a_table(store, tmp_path, mnist):
    pytest.importorskip("rapidocr")
    rows = np.argsort(mnist.labels[:30], kind="stable")
    for row in rows:
        (folder := tmp_path / "small" / str(mnist.labels[row])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(mnist.images[row]).save(folder / f"{row}.png")
    same = DigitTable.of("", mnist.images[rows], mnist.labels[rows])
    assert opened(TableFile(tmp_path / "small")).summary.fingerprint == same.summary.fingerprint
    for digit in SHAPES:
        (folder := tmp_path / "photos" / str(digit)).mkdir(parents=True)
        on_paper(ink_of(str(digit)), "navy", "#ddd").save(folder / "a.jpg")
    (tmp_path / "photos" / "9").mkdir()
    (tmp_path / "photos" / "9" / "Thumbs.db").touch()
    table = opened(TableFile(tmp_path / "photos"))
    answers = predict(store.find("builtin-cnn"), table.images).argmax(axis=1)
    assert answers.tolist() == table.labels.tolist() == list(SHAPES)
