"""Requests and their events, as plain values: how anyone asks for work.

Each module here has its handlers in the module of the same name in `digitpad_engine.jobs`.
"""
