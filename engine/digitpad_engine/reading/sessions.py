"""Opens ONNX models, and runs them on all the cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import onnxruntime

from digitpad_engine.cores import thread_count


def session_of(model: bytes) -> onnxruntime.InferenceSession:
    """It uses one thread, as a strip is too little to share out. Several strips go at once."""
    onnxruntime.disable_telemetry_events()  # a program that uses Digitpad may have loaded it first
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def side_by_side[T, R](work: Callable[[T], R], items: list[T]) -> list[R]:
    """Share the items out among the cores, which is quicker than sharing out each one."""
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(work, items))
