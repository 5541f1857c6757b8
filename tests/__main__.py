"""Runs the tests, once it is known that Qt can load."""

import sys

import pytest

from digitpad.shell.system import window_obstacle

sys.exit(window_obstacle(headless=True) or pytest.main())
