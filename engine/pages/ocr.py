"""RapidOCR's two models: one finds writing, and one makes features of any line of text.

They are opened from the files that its wheel holds, so nothing can be downloaded.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnx
import onnxruntime
import psutil
from numpy.typing import NDArray

from engine.files import ASSETS
from engine.ink.strips import Features, Frames, Strip

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
HEAD = ASSETS / "line-reader" / "head.onnx"
LINE_HEIGHT, STRIDE = 48, 8  # pixels, the second for each frame

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class _Recogniser:
    """It is cut before its last layer, which has 18,710 characters and is seldom needed."""

    session: onnxruntime.InferenceSession
    characters: list[str]
    weights: NDArray[np.float32]
    biases: NDArray[np.float32]


def text_map(colours: Pixels) -> NDArray[np.float32]:
    """Return each pixel's chance of lying along the middle of some writing."""
    height, width = colours.shape[:2]
    padded = cv2.copyMakeBorder(colours, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    batch = padded.transpose(2, 0, 1)[None, ::-1] / np.float32(127.5) - 1
    return np.asarray(_detector().run(None, {"x": batch})[0][0, 0, :height, :width])


def features_of(strip: Strip) -> Features:
    frames = max(2, round(strip.shape[1] * LINE_HEIGHT / len(strip) / STRIDE))
    line = cv2.resize(strip, (frames * STRIDE, LINE_HEIGHT), interpolation=cv2.INTER_CUBIC)
    shades = (0.6 - 1.3 * line).clip(-1, 1)  # dark ink on greyish paper, from -1 to 1
    batch = shades[None, None].repeat(3, axis=1)
    return np.asarray(_recogniser().session.run(None, {"x": batch})[0][0])


def as_number(features: Features) -> Frames:
    """Spell a line in our own alphabet, with the head that was trained on our strips."""
    return np.asarray(_head().run(None, {"features": features})[0])


def as_text(features: Features) -> list[tuple[str, float]]:
    """Return each frame's likeliest character in any script, and its probability."""
    recogniser = _recogniser()
    logits = features @ recogniser.weights + recogniser.biases
    best, chances = logits.argmax(axis=1), np.ones(len(logits))
    spoken = logits[best > 0]  # most frames are blank, and their probabilities are of no use
    chances[best > 0] = 1 / np.exp(spoken - spoken.max(axis=1, keepdims=True)).sum(axis=1)
    return list(zip((recogniser.characters[n] for n in best), chances.tolist(), strict=True))


@cache
def _detector() -> onnxruntime.InferenceSession:
    return _session(_bundled(DETECTOR), _cores())


@cache
def _head() -> onnxruntime.InferenceSession:
    return _session(HEAD.read_bytes(), 1)


@cache
def _recogniser() -> _Recogniser:
    model = onnx.load_from_string(_bundled(RECOGNISER))
    graph, known = model.graph, {each.name: each for each in model.graph.initializer}
    last = max(place for place, node in enumerate(graph.node) if node.op_type == "MatMul")
    inputs = (name for node in graph.node[last:] for name in node.input)
    weights, biases = (onnx.numpy_helper.to_array(known[name]) for name in inputs if name in known)
    features = graph.node[last].input[0]
    del graph.node[last:], graph.output[:]
    graph.output.append(onnx.helper.make_empty_tensor_value_info(features))
    (listed,) = (each.value for each in model.metadata_props if each.key == "character")
    session = _session(model.SerializeToString(), _cores())
    return _Recogniser(session, ["", *listed.splitlines(), " "], weights, biases)


def _bundled(model: str) -> bytes:
    return (files("rapidocr") / "models" / model).read_bytes()


def _cores() -> int:
    return min(psutil.cpu_count(logical=False) or 1, 6)


def _session(model: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    # Its idle threads would otherwise spin, and take the cores from torch and other programs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
