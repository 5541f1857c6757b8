"""Everything Digitpad computes. Nothing here imports Qt."""

import os

# As it loads, ONNX Runtime would store a device identifier and start to report to Microsoft.
# Every process of Digitpad comes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
