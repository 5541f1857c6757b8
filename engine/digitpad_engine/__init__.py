"""Everything Digitpad computes. Nothing here imports Qt."""
