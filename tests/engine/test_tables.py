import bz2
import contextlib
import gzip
import io
import lzma
import pickle
import re
import shutil
import struct
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from digitpad_engine.data import table as limits
from digitpad_engine.data.formats.plain_numbers import parse_plain
from digitpad_engine.data.locating import find_companion
from digitpad_engine.data.reading import MNIST, read_table
from digitpad_engine.data.source import TableFile
from digitpad_engine.data.split import split_rows
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import ASSETS
from tests.damage import damaged
from tests.tables import PIXEL_NAMES, table_text

ROWS = 30


@pytest.fixture
def clean(mnist):
    return DigitTable.of("clean", mnist.images[:ROWS], mnist.labels[:ROWS])


@pytest.fixture
def text(clean):
    return table_text(clean.images, clean.labels)


@pytest.fixture
def read(tmp_path):
    def read(content, name="train.csv", role="train"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(TableFile(tmp_path / name, role))

    return read


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def through_pandas(change=lambda frame: frame, **options):
    return lambda text: change(pd.read_csv(io.StringIO(text)).copy()).to_csv(
        **{"index": False} | options
    )


def scaled(frame, by=255):
    return pd.concat([frame["label"], frame[PIXEL_NAMES] / by], axis=1)


def renamed(name):
    return lambda text: re.sub(r"pixel(\d+)", lambda match: name(int(match[1])), text)


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def through_numpy(save):
    def convert(text):
        numbers = np.loadtxt(io.StringIO(text), np.int64, delimiter=",", skiprows=1)
        save(file := io.BytesIO(), numbers, numbers[:, 1:].reshape(-1, 28, 28), numbers[:, 0])
        return file.getvalue()

    return convert


def as_hugging_face(file, _, images, labels):
    def png(image):
        Image.fromarray(image.astype(np.uint8)).save(packed := io.BytesIO(), "PNG")
        return {"bytes": packed.getvalue(), "path": None}

    pd.DataFrame({"image": map(png, images), "label": labels}).to_parquet(file)


def as_parquet(change=lambda frame: frame):
    return lambda text: change(pd.read_csv(io.StringIO(text))).to_parquet()


def pixels_through(change, **options):
    return through_pandas(
        lambda f: pd.concat([f["label"], change(f[PIXEL_NAMES])], axis=1), **options
    )


FORMS = {
    **{
        name: lambda text, name=name: text.replace("label", name)
        for name in ("target", "y", "digit", "labels")
    },
    "savetxt": through_numpy(lambda file, rows, *_: np.savetxt(file, rows)),
    "padded": through_numpy(
        lambda file, rows, *_: np.savetxt(
            file, rows, "%4d", header=" ".join(["label", *PIXEL_NAMES])
        )
    ),
    "npy": through_numpy(lambda file, rows, *_: np.save(file, rows)),
    "keras": through_numpy(
        lambda file, _, x, y: np.savez(file, x_test=x[:3], y_test=y[:3], x_train=x, y_train=y)
    ),
    "npz, unnamed": through_numpy(lambda file, _, x, y: np.savez_compressed(file, x[:, None], y)),
    "npz, one-hot": through_numpy(
        lambda file, _, x, y: np.savez(file, images=x[..., None] / 255, labels=np.eye(10)[y])
    ),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "parquet": as_parquet(),
    "parquet, numbered": as_parquet(
        lambda frame: frame.set_axis(list(map(str, range(785))), axis=1)
    ),
    "hugging face": through_numpy(as_hugging_face),
    "from 0.01": pixels_through(lambda pixels: pixels / 255 * 0.99 + 0.01),
    "from -1": pixels_through(lambda pixels: pixels / 127.5 - 1),
    "standardised": pixels_through(lambda pixels: (pixels / 255 - 0.1307) / 0.3081),
    "dark on light": pixels_through(lambda pixels: 255 - pixels),
    "dark on light, scaled": pixels_through(lambda pixels: 1 - pixels / 255),
    "on its side": through_numpy(lambda file, _, x, y: np.savez(file, x=x.mT, y=y)),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "empty rows": lambda text: text.replace("\n", "\n\n" + "," * 784 + "\n"),
    "title": lambda text: "Chiffres, été 2026" + "," * 783 + "\n\n" + text,
    "year as title": lambda text: "2026\n" + text,
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "capitals": str.upper,
    "class": lambda text: text.replace("label", "class"),
    "from one": renamed(lambda n: f"pixel{n + 1}"),
    "underscores": renamed(lambda n: f"pixel_{n}"),
    "grid names": renamed(lambda n: f"{n // 28 + 1}x{n % 28 + 1}"),
    "bare numbers": renamed(str),
    "quotes": through_pandas(quoting=1),
    "no header": through_pandas(header=False),
    "label last, no header": through_pandas(lambda f: f[[*PIXEL_NAMES, "label"]], header=False),
    "numbered by pandas": through_pandas(lambda frame: frame.set_axis(range(785), axis=1)),
    "no header, with an index": through_pandas(header=False, index=True),
    "numbered, with an index": through_pandas(lambda f: f.set_axis(range(785), axis=1), index=True),
    "numbered and shuffled": through_pandas(
        lambda frame: frame.set_axis(range(785), axis=1).set_axis(range(ROWS, 0, -1)), index=True
    ),
    "numbered by R": through_pandas(
        lambda f: f.set_axis([f"V{n + 1}" for n in range(785)], axis=1)
    ),
    "header as a comment": lambda text: "# " + text,
    "zip in a zip": lambda text: zipped(**{"train.csv.zip": zipped(**{"train.csv": text})}),
    "R's row names": through_pandas(index=True, index_label=False),
    "divided by 256": through_pandas(partial(scaled, by=256), float_format="%.4f"),
    "three decimals": through_pandas(scaled, float_format="%.3f"),
    "zip with a readme": lambda text: zipped(**{"digits.csv": text, "README.md": "Digits"}),
    "numbers as title": lambda text: "2026,1\n" + text,
    "sorted columns": through_pandas(lambda frame: frame[sorted(frame.columns)]),
    "index": through_pandas(index=True),
    "unknown columns": through_pandas(lambda frame: frame.assign(fold=3, note="a, b")),
    "floats": through_pandas(lambda frame: frame * 1.0),
    "exponents": through_pandas(lambda frame: frame * 1.0, float_format="%.18e"),
    "scaled": through_pandas(scaled, float_format="%.4f"),
    "decimal comma": through_pandas(scaled, sep=";", decimal=","),
    "quoted decimal comma": through_pandas(scaled, decimal=","),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(**{"digits.csv": text, "__MACOSX/._digits.csv": "\0"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_gives_the_same_table(read, clean, text, form):
    table = read(FORMS[form](text), "données 数字.csv")
    assert np.array_equal(table.images, clean.images)
    assert np.array_equal(table.labels, clean.labels)
    assert table.summary.fingerprint == clean.summary.fingerprint


def with_cell(value, column=5, line=3):
    def change(text):
        lines = [each.split(",") for each in text.splitlines()]
        lines[line - 1][column] = value
        return "\n".join(map(",".join, lines))

    return change


FAULTS = {
    r"line 3, column pixel4: found '256'": with_cell("256"),
    r"line 3, column pixel4: found '-1'": with_cell("-1"),
    r"found '65537'": with_cell("65537"),
    r"found '1.5'": with_cell("1.5"),
    r"found 'nan'": with_cell("nan"),
    r"found 'ink'": with_cell("ink"),
    r"found an empty cell": with_cell(""),
    r"column label: found '10'": with_cell("10", column=0),
    r"column label: found '2.5'": with_cell("2.5", column=0),
    r"line 1, column 1: found '12'": lambda text: with_cell("12", 0, 1)(text.split("\n", 1)[1]),
    r"line 3: 786 values": with_cell("0,0"),
    r"line 31: .* cut off": lambda text: text[:-300],
    r"damaged or cut off": lambda text: gzip.compress(text.encode())[:-300],
    r"is empty": lambda text: "\n",
    r"no rows": lambda text: text.split("\n")[0],
    r"783 different pixels": lambda text: text.replace("pixel7,", "pixel8,"),
    r"only 783 pixels": through_pandas(lambda frame: frame.iloc[:, :-1], header=False),
    r"line 3: a quote is never": lambda text: with_cell('"a', -1)(text.replace("\n", ",note\n")),
    r"each column seems to have its own": through_pandas(
        lambda frame: (
            (frame[PIXEL_NAMES] - frame[PIXEL_NAMES].mean()) / (frame[PIXEL_NAMES].std() + 1)
        )
    ),
    r"no header and 76 columns": lambda text: "x" + ",0" * 75 + "\n" + text.split("\n", 1)[1],
    r"mixes.*dark ink on light paper, first in row 2": through_pandas(
        lambda frame: frame[PIXEL_NAMES].where(
            frame.index.to_series() != 1, 95 - frame[PIXEL_NAMES] // 3, axis=0
        )
    ),
    r"is a submission": lambda text: "ImageId,Label\n1,0\n",
    r"web page": lambda text: "<!DOCTYPE html><html>Sign in",
    r"Git LFS": lambda text: "version https://git-lfs.github.com/spec/v1\n",
    r"spreadsheet": lambda text: zipped(**{"[Content_Types].xml": ""}),
    r"longer than 100,000": lambda text: "0," * 60_000,
    r"MATLAB file.*save it as CSV": lambda text: "MATLAB 5.0 MAT-file",
    r"pickle.*save it as CSV": lambda text: gzip.compress(pickle.dumps([1])),
    r"RAR.*Unpack": lambda text: b"Rar!\x1a\x07",
    r"pickled objects": lambda text: as_npy(np.array([{}] * 784, object)[None]),
    r"shape \(3, 32, 32\)": lambda text: as_npy(np.zeros((3, 32, 32))),
    r"row 1: found 300": lambda text: as_npy(np.arange(300, 1084)[None]),
    r"first column or its last": lambda text: re.sub(r"(?m)^\d", "0", text.split("\n", 1)[1]),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(DigitpadError, match=rf"train\.csv.*{message}"):
        read(FAULTS[message](text))


@pytest.mark.parametrize("seed", range(3))
def test_the_fast_parser_is_right_or_declines(seed):
    chance = np.random.default_rng(seed)
    for _ in range(300):
        cells = chance.choice(["0", "7", "42", "255", "999", "007", "1000", "", "-1", "é"], (2, 2))
        parsed = parse_plain([",".join(row) for row in cells], ",", 2)
        if all(cell.isdigit() and len(cell) < 4 for cell in cells.ravel()):
            assert parsed.tolist() == cells.astype(int).tolist()
        else:
            assert parsed is None
    assert parse_plain(["1,20,3", "400"], ",", 2) is None


@pytest.mark.parametrize("form", ["crlf", "npy", "keras", "parquet", "xz"])
def test_too_many_rows_are_refused(read, text, monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    with pytest.raises(DigitpadError, match="more than 5 rows"):
        read(FORMS[form](text))


def test_an_unknown_column_is_not_taken_for_the_label(read, text):
    with pytest.raises(DigitpadError, match="ignored: fold"):
        read(text.replace("label", "fold")).labels_for("training")


def test_a_table_longer_than_a_chunk_is_read_whole(kaggle, mnist, read):
    table = read(table_text(mnist.images[:2100], mnist.labels[:2100]))
    assert np.array_equal(table.images, mnist.images[:2100])


def test_the_role_picks_the_table_in_a_zip_or_a_folder(kaggle, tmp_path):
    members = {path.name: path.read_text() for path in kaggle.iterdir()}
    archive = tmp_path / "digit-recognizer.zip"
    archive.write_bytes(zipped(**members, **{"sample_submission.csv": "ImageId,Label\n"}))
    for path in (kaggle, archive, tmp_path):
        assert [read_table(TableFile(path, role)).summary.rows for role in ("train", "test")] == [
            1000,
            300,
        ]
        assert find_companion(path, "test") == path
    assert find_companion(kaggle / "train.csv", "test") == kaggle / "test.csv"
    assert find_companion(kaggle / "test.csv", "train") == kaggle / "train.csv"


def test_a_word_inside_a_name_does_not_give_the_role(text, tmp_path):
    (tmp_path / "latest_train.csv").write_text(text)
    assert read_table(TableFile(tmp_path, "train")).summary.rows == ROWS
    with pytest.raises(DigitpadError, match=r"no test\.csv"):
        read_table(TableFile(tmp_path, "test"))


def test_idx_files_are_found_whichever_are_unpacked(mnist_test, tmp_path):
    shutil.copytree(ASSETS / "mnist", folder := tmp_path / "raw")
    images = folder / "t10k-images-idx3-ubyte.gz"
    images.with_suffix("").write_bytes(gzip.decompress(images.read_bytes()))
    assert (
        read_table(TableFile(folder, "test")).summary.fingerprint == mnist_test.summary.fingerprint
    )
    assert find_companion(folder / "train-images-idx3-ubyte.gz", "test") == images


def test_a_headerless_table_sorted_by_label_is_read(read, mnist):
    rows = np.argsort(mnist.labels[:1500], kind="stable")
    table = read(table_text(mnist.images[rows], mnist.labels[rows], header=False))
    assert np.array_equal(table.labels, mnist.labels[rows])


def test_the_built_in_data_is_mnist(mnist, mnist_test):
    assert (mnist.summary.rows, mnist_test.summary.rows) == (60_000, 10_000)
    assert mnist.summary == MNIST
    assert mnist.labels[:5].tolist() == [5, 0, 4, 1, 9]


@pytest.mark.parametrize(
    "form", ["text", "gzip", "zip", "idx", "npy", "keras", "xz", "bz2", "hugging face"]
)
def test_any_damage_gives_a_table_or_the_expected_error(read, clean, text, form):
    idx = struct.pack(">4I", 2051, ROWS, 28, 28) + clean.images.tobytes()
    whole = {"text": text.encode(), "idx": idx}.get(form) or FORMS[form](text)
    for data in damaged(whole, 150):
        with contextlib.suppress(DigitpadError):
            table = read(data)
            assert table.images.shape[1:] == (28, 28)
            assert form not in ("gzip", "zip") or np.array_equal(table.images, clean.images)


@pytest.mark.parametrize("seed", range(5))
def test_a_split_is_seeded_stratified_and_whole(mnist, seed):
    labels, hashes = mnist.labels[:5000], mnist.hashes[:5000]
    training, validation = split_rows(labels, hashes, 0.1, seed)
    assert sorted([*training, *validation]) == list(range(5000))
    assert len(validation) == 500
    assert np.abs(np.bincount(labels[validation]) - np.bincount(labels) / 10).max() <= 1
    assert np.array_equal(validation, split_rows(labels, hashes, 0.1, seed)[1])
    assert not np.array_equal(validation, split_rows(labels, hashes, 0.1, seed + 1)[1])


def test_identical_images_stay_on_one_side_of_a_split(mnist):
    rows = np.random.default_rng(0).integers(0, 300, 1000)
    training, validation = split_rows(mnist.labels[rows], mnist.hashes[rows], 0.2, 0)
    assert len(validation)
    assert not set(rows[training]) & set(rows[validation])


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("X_kannada_test-idx3-ubyte", "y_kannada_test-idx1-ubyte"),
        ("qmnist-test-images-idx3-ubyte", "qmnist-test-labels-idx2-int"),
        ("Xtest.npy", "ytest.npy"),
    ],
)
def test_labels_are_found_beside_their_images(clean, tmp_path, images, labels):
    wide = np.c_[clean.labels, np.full((ROWS, 7), 999)].astype(">u4")
    contents = {
        "idx3": struct.pack(">4I", 0x803, ROWS, 28, 28) + clean.images.tobytes(),
        "idx1": struct.pack(">2I", 0x801, ROWS) + clean.labels.tobytes(),
        "idx2": struct.pack(">3I", 0xC02, ROWS, 8) + wide.tobytes(),
        "Xtest": as_npy(clean.images),
        "ytest": as_npy(clean.labels),
    }
    for name in (images, labels):
        (tmp_path / name).write_bytes(next(contents[key] for key in contents if key in name))
    (tmp_path / labels.replace("test", "train")).write_bytes(b"other labels")
    for path in (tmp_path, tmp_path / images):
        assert read_table(TableFile(path, "test")).summary.fingerprint == clean.summary.fingerprint


def test_only_digits_that_are_better_known_upright_are_turned(read, mnist):
    wide = np.stack(
        [np.asarray(Image.fromarray(each).resize((28, 14))) for each in mnist.images[:200]]
    )
    turned = [
        read(as_npy(images)).summary.turned
        for images in (
            mnist.images[:200].mT,
            mnist.images[mnist.labels == 7][:20].mT,
            mnist.images[mnist.labels == 2][:200],
            np.pad(wide, ((0, 0), (7, 7), (0, 0))),
        )
    ]
    assert turned == [True, True, False, False]


def test_zstandard_tables_open_and_damaged_ones_are_named(kaggle, tmp_path):
    zstd = pytest.importorskip("compression.zstd")
    plain, packed, archive = kaggle / "train.csv", tmp_path / "train.csv.zst", tmp_path / "a.zip"
    packed.write_bytes(zstd.compress(plain.read_bytes()))
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_ZSTANDARD) as file:
        file.write(plain, "train.csv")
    wanted = read_table(TableFile(plain)).summary.fingerprint
    for path in (packed, tmp_path, archive):
        assert read_table(TableFile(path)).summary.fingerprint == wanted
    for path in (packed, archive):
        whole = path.read_bytes()
        frame = whole.index(b"\x28\xb5\x2f\xfd") + 4
        path.write_bytes(whole[:frame] + b"\xff" * 9 + whole[frame + 9 :])
        with pytest.raises(DigitpadError, match="damaged"):
            read_table(TableFile(path))
