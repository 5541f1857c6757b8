"""No output takes the place of something that the user has not given up."""

import gzip
import shutil
import stat
import sys
from pathlib import Path

import pytest

from digitpad_engine.files import ASSETS
from tests.shapes import SHAPES, write_strokes

WRITERS = {
    "read": "read pen.jsonl -o",
    "submit": "submit builtin-mlp kaggle --allow-seen -o",
    "probabilities": "submit builtin-mlp kaggle --allow-seen --probabilities",
    "relabel": "relabel kaggle -o",
    "export": "export builtin-mlp -o",
}
PRECIOUS = {
    "a table with semicolons": "label;" + ";".join(f"pixel{n}" for n in range(784)) + "\n",
    "a corrected result": "7\n4\n",
    "other labels": "ImageId,Label\n1,cat\n",
}


@pytest.fixture(autouse=True)
def inputs(kaggle, tmp_path):
    write_strokes(tmp_path / "pen.jsonl", SHAPES[7])
    (kaggle / "sample_submission.csv").write_text("ImageId,Label\n1,0\n")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_is_replaced_only_with_overwrite(command, writer):
    output = Path("mine.onnx" if writer == "export" else "mine.csv")
    for text in PRECIOUS.values():
        output.write_text(text)
        assert "--overwrite" in command(*WRITERS[writer].split(), output, status=2)
        assert output.read_text() == text
    command(*WRITERS[writer].split(), output, "--overwrite")
    assert output.read_bytes() != text.encode()


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("read pen.jsonl -o", "pen.jsonl"),
        ("read kaggle -o", "kaggle/train.csv"),
        ("relabel kaggle -o", "kaggle/train.csv"),
        ("relabel kaggle/train.csv -o", "kaggle/../kaggle/train.csv"),
        (WRITERS["submit"], "kaggle/train.csv"),
        (WRITERS["submit"], "kaggle/test.csv"),
        (WRITERS["submit"], "kaggle/sample_submission.csv"),
        (WRITERS["probabilities"], "kaggle/test.csv"),
    ],
)
def test_an_input_is_never_replaced(command, arguments, output):
    before = Path(output).read_bytes()
    assert "inputs" in command(*arguments.split(), output, "--overwrite", status=2)
    assert Path(output).read_bytes() == before


def test_a_runs_own_files_and_the_labels_beside_an_array_are_inputs(command, train, kaggle):
    run = train(epochs=1)
    for output in (kaggle / "train.csv", run.folder / "weights.safetensors"):
        assert "inputs" in command("export", run.id, "-o", output, "--overwrite", status=2)
    images = shutil.copy(ASSETS / "mnist" / "t10k-images-idx3-ubyte.gz", ".")
    labels = shutil.copy(ASSETS / "mnist" / "t10k-labels-idx1-ubyte.gz", ".")
    assert "inputs" in command("relabel", images, "-o", labels, "--overwrite", status=2)
    assert len(gzip.decompress(Path(labels).read_bytes())) == 10_008


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symbolic links")
def test_a_submission_replaces_a_submission_and_keeps_its_mode_and_link(command, tmp_path):
    (real := tmp_path / "real.csv").write_bytes(b"\xef\xbb\xbfImageId,Label\r\n1,5\r\n")
    real.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    command(*WRITERS["submit"].split(), link)
    assert link.is_symlink()
    assert (len(real.read_text().splitlines()), stat.S_IMODE(real.stat().st_mode)) == (301, 0o600)
    link.unlink()
    link.symlink_to("kaggle/test.csv")
    assert "inputs" in command(*WRITERS["submit"].split(), link, "--overwrite", status=2)
