"""The code that makes the shipped line reader, on a tiny made-up corpus."""

import cv2
import numpy as np
import onnxruntime
import pyarrow
import pytest
import torch
from pyarrow import parquet

from assets.training.reader import corpus, hands, printing, scenes, texts, training
from assets.training.reader.mixture import Mixture, held_out_strips
from assets.training.reader.pretrained import pretrained_reader
from digitpad_engine.files import ASSETS
from digitpad_engine.ink.strips import ALPHABET, FRAME, HEIGHT, stretched

WRITERS = 12  # enough for one to be held out


def picture_of(text):
    grey = np.full((48, 24 * len(text) + 16), 255, np.uint8)
    cv2.putText(grey, text, (8, 34), (0,), cv2.FontFace("sans"), 30)
    return cv2.imencode(".png", grey)[1].tobytes()


def spelt(frames):
    best = torch.as_tensor(frames).argmax(dim=1).unique_consecutive()
    return "".join(ALPHABET[number] for number in best if number)


def strip_of(text):
    random = np.random.default_rng(0)
    grey = scenes.pad(random, printing.printed(random, text), None).grey
    width = grey.shape[1] // FRAME * FRAME
    return stretched(cv2.resize(grey, (width, HEIGHT)))[None, None]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handwriting")
    sets = dict.fromkeys(corpus.DIGIT_SETS, "0123456789")
    sets |= dict.fromkeys(corpus.LINE_SETS, ("2.20", "Name"))
    sets[corpus.LETTER_SET] = "abcdefghijklmnopqrstuvwxyz"
    for name, labels in sets.items():
        rows = [
            {"png": picture_of(text), "text": text, "group": f"writer {writer}"}
            for writer in range(WRITERS)
            for text in labels
        ]
        parquet.write_table(pyarrow.Table.from_pylist(rows), folder / f"{name}.parquet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "MNIST_ROWS", 200)
        patch.setattr(hands, "DIGIT_FORMS", 50)
        patch.setattr(hands, "OTHER_FORMS", 10)
        yield folder


@pytest.fixture(scope="module")
def mixture(folder):
    return Mixture(corpus.read_corpus(folder), seed=0)


@pytest.mark.parametrize(
    ("text", "label"),
    [("12kg", "12??"), ("A", "A"), ("AB", "??"), ("✓", "="), ("6½", "6½"), ("# 47", "# 47")],
)
def test_texts_are_spelt_in_the_alphabet(text, label):
    assert texts.label_of(text) == label


def test_no_writer_is_both_trained_on_and_held_out(folder):
    trained = corpus.read_corpus(folder)
    held = corpus.read_corpus(folder, held_out=True)
    for name in (*corpus.DIGIT_SETS, *corpus.LINE_SETS):
        held_writers = {picture.group for picture in held[name]}
        assert held_writers
        assert held_writers.isdisjoint(picture.group for picture in trained[name])


def test_strips_cover_the_alphabet_and_have_room_for_their_texts(folder):
    samples = list(held_out_strips(folder, generated=1_500))
    assert set("".join(sample.text for sample in samples)) == set(ALPHABET[1:])
    for sample in samples:
        height, width = sample.strip.shape
        assert height == HEIGHT
        assert width % FRAME == 0
        assert width // FRAME >= 2 * len(sample.text)
        assert len(sample.spans) in (0, len(sample.text))
        assert np.isfinite(sample.strip).all()


def test_the_recognisers_weights_read_print_before_any_training():
    with torch.no_grad():
        logits = pretrained_reader()(torch.from_numpy(strip_of("48:57")))
    assert spelt(logits[0]) == "48:57"


def test_a_resumed_run_ends_as_an_unbroken_one(mixture, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "ROUND", 1)
    monkeypatch.setattr(training, "BATCH_COLUMNS", 100)
    unbroken = pretrained_reader()
    list(training.train(unbroken, mixture, 2, tmp_path / "unbroken.pt"))
    next(training.train(pretrained_reader(), mixture, 2, tmp_path / "broken.pt"))
    resumed = pretrained_reader()
    list(training.train(resumed, mixture, 2, tmp_path / "broken.pt"))
    assert not torch.equal(unbroken.spell.weight, pretrained_reader().spell.weight)
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


@pytest.mark.parametrize("text", ["111", "-4.5", "12:45", ">300", "40%", "(25)", "6½", "12kg"])
def test_the_shipped_reader_reads_print(text):
    session = onnxruntime.InferenceSession(ASSETS / "reader" / "reader.onnx")
    strips = strip_of(text)
    (frames,) = session.run(["frames"], {"strips": strips})
    assert frames.shape == (1, strips.shape[3] // FRAME, len(ALPHABET))
    assert spelt(frames[0]) == texts.label_of(text)
