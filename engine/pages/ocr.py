"""RapidOCR's two models: one finds writing, and one reads any line of text.

They are opened from the files that its wheel holds, so nothing can be downloaded.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import onnxruntime
import psutil
from numpy.typing import NDArray

from engine.ink.strips import ALPHABET, Frames

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
LINE_HEIGHT = 48
# It was trained on lines padded to 320 pixels, and reads a short one worse with no padding.
PADDED = 200
FAINT = 60  # grey levels: less contrast than this is raised to it
SIGNS = {
    ".": ".·。・、",
    ",": ",\uff0c",
    "-": "-—一_~–\u2212",
    "/": "/",
    "=": "=:+;*\uff1a",
    "_": " '\"`",
}
LOOK_ALIKES = ("OoDQ°\u3007", "lI|iΛ\u2227λ\u4e28", "Zz", "", "", "Ss", "bG", "T", "B&", "gq")

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Line:
    frames: Frames  # with the letters that look like digits counted as those
    letters: int  # in its own best reading
    digits: int
    sureness: float  # of that reading's characters, on average
    words: list[tuple[float, float]]  # where each begins and ends, in the pixels of the line


def text_map(colours: Pixels) -> NDArray[np.float32]:
    """Return each pixel's chance of lying along the middle of some writing."""
    height, width = colours.shape[:2]
    padded = cv2.copyMakeBorder(colours, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    batch = padded.transpose(2, 0, 1)[None, ::-1] / np.float32(127.5) - 1
    return np.asarray(_session(DETECTOR).run(None, {"x": batch})[0][0, 0, :height, :width])


def read_line(grey: Pixels) -> Line:
    width = min(max(16, round(grey.shape[1] * LINE_HEIGHT / len(grey))), 3_200)
    how = cv2.INTER_AREA if len(grey) > LINE_HEIGHT else cv2.INTER_LINEAR
    line = cv2.resize(grey, (width, LINE_HEIGHT), interpolation=how).astype(np.float32)
    if (contrast := float(np.ptp(line))) < FAINT:
        line = (line - line.max()) * (FAINT / max(contrast, 20)) + 220
    line = np.pad(line / 127.5 - 1, ((0, 0), (0, max(16, PADDED - width))))
    frames = _session(RECOGNISER).run(None, {"x": line[None, None].repeat(3, axis=1)})[0][0]
    frames = frames[: width // 8 + 2]
    characters, known, folding = _alphabet()
    folded = frames[:, known] @ folding
    folded[:, -1] = (1 - folded.sum(axis=1)).clip(0)
    best = frames.argmax(axis=1)
    spoken = (best > 0) & (best != np.r_[0, best[:-1]])
    text = "".join(characters[n] for n in best[spoken])
    sureness = float(frames.max(axis=1)[spoken].mean()) if text else 0.0
    places = (np.flatnonzero(spoken) + 0.5) * 8 * grey.shape[1] / width
    sure, reach = frames.max(axis=1)[spoken], 0.25 * len(grey)
    words = [
        (float(places[word.start()]) - reach, float(places[word.end() - 1]) + reach)
        for word in re.finditer(r"[^\W\d_]{2,}", text)
        if set(word[0]) - set("".join(LOOK_ALIKES))
        and sure[word.start() : word.end()].mean() > 0.75
    ]
    return Line(folded, sum(map(str.isalpha, text)), sum(map(str.isdigit, text)), sureness, words)


@cache
def _session(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = min(psutil.cpu_count(logical=False) or 1, 6)
    # Its idle threads would otherwise spin, and take the cores from torch and other programs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = str(files("rapidocr") / "models" / model)
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@cache
def _alphabet() -> tuple[list[str], list[int], NDArray[np.float32]]:
    """Return the recogniser's characters, those that we have a name for, and their names."""
    listed = _session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    characters = ["", *listed.splitlines(), " "]
    names = {each: name for name, forms in SIGNS.items() for each in forms} | {"": "_"}
    names |= {each: str(n) for n, forms in enumerate(LOOK_ALIKES) for each in (str(n), *forms)}
    known = [place for place, each in enumerate(characters) if each in names]
    columns = [ALPHABET.index(names[characters[place]]) for place in known]
    return characters, known, np.eye(len(ALPHABET), dtype=np.float32)[columns]
