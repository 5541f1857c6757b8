"""The lines of Python that use an exported model."""


def onnx_lines(file: str) -> str:
    return f"""import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports to Microsoft

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession({file!r})
pixels = np.zeros((1, 28, 28), np.float32)  # 0 is paper, 255 is ink
(probabilities,) = session.run(None, {{"pixels": pixels}})
print(probabilities.argmax(axis=1))"""
