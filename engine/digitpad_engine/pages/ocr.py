"""RapidOCR's two models: one finds writing, and one reads any line of text.

They are opened from the files that its wheel holds, so nothing can be downloaded.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

from digitpad_engine.cores import thread_count
from digitpad_engine.files import ASSETS
from digitpad_engine.ink.strips import Features, Frames, Strip

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
HEAD = ASSETS / "line-reader" / "head.onnx"
FEATURES = b"p2o.pd_op.transpose.8.0"  # what the recogniser's last layer takes
LINE_HEIGHT, STRIDE = 48, 8  # pixels, the second for each frame

type Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Line:
    features: Features
    chances: NDArray[np.float32]  # (frames, 18,710 characters)


def text_map(colours: Pixels) -> NDArray[np.float32]:
    """Return each pixel's chance of lying along the middle of some writing."""
    height, width = colours.shape[:2]
    padded = cv2.copyMakeBorder(colours, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    batch = padded.transpose(2, 0, 1)[None, ::-1] / np.float32(127.5) - 1
    return np.asarray(_detector().run(None, {"x": batch})[0][0, 0, :height, :width])


def read_line(strip: Strip) -> Line:
    frames = max(2, round(strip.shape[1] * LINE_HEIGHT / len(strip) / STRIDE))
    line = cv2.resize(strip, (frames * STRIDE, LINE_HEIGHT), interpolation=cv2.INTER_CUBIC)
    shades = (0.6 - 1.3 * line).clip(-1, 1)  # dark ink on greyish paper, from -1 to 1
    batch = shades[None, None].repeat(3, axis=1)
    (chances,), (features,) = _recogniser().run(None, {"x": batch})
    return Line(features, chances)


def as_number(line: Line) -> Frames:
    """Spell a line in our own alphabet, with the head that was trained on our strips."""
    return np.asarray(_head().run(None, {"features": line.features})[0])


def as_text(line: Line) -> list[tuple[str, float]]:
    """Return each frame's likeliest character in any script, and its probability."""
    best = line.chances.argmax(axis=1)
    return [
        (_characters()[n], float(frame[n])) for frame, n in zip(line.chances, best, strict=True)
    ]


@cache
def _detector() -> onnxruntime.InferenceSession:
    return _session(_bundled(DETECTOR), _cores())


@cache
def _head() -> onnxruntime.InferenceSession:
    return _session(HEAD.read_bytes(), 1)


@cache
def _recogniser() -> onnxruntime.InferenceSession:
    # Protobuf merges messages that follow each other, so this adds the features as an output.
    # The onnx package could do it too, but takes over a second to import.
    message = FEATURES
    for field in (1, 12, 7):  # a value's name, a graph's output and a model's graph
        message = bytes([field << 3 | 2, len(message)]) + message
    return _session(_bundled(RECOGNISER) + message, _cores())


@cache
def _characters() -> list[str]:
    return ["", *_recogniser().get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _bundled(model: str) -> bytes:
    return (files("rapidocr") / "models" / model).read_bytes()


def _cores() -> int:
    return min(psutil.cpu_count(logical=False) or 1, thread_count())


def _session(model: bytes, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # a program that uses Digitpad may have loaded it first
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    # Its idle threads would otherwise spin, and take the cores from torch and other programs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
