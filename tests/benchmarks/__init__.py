import digitpad_engine.nets  # noqa: F401  (it sets how threads wait, which must come before torch)
