"""The lines of Python that use an exported model."""


def onnx_lines(file: str) -> str:
    return f"""import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession({file!r})
pixels = np.zeros((1, 28, 28), np.float32)  # 0 is paper, 255 is ink
(probabilities,) = session.run(None, {{"pixels": pixels}})
print(probabilities.argmax(axis=1))"""
