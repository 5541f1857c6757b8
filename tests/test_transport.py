import errno
import os
import pickle
from pathlib import Path

import numpy as np
import psutil
import pytest

from digitpad.workers.transport import HEADER, HUGE, LARGE, packed, remove_released
from digitpad_engine.errors import DigitpadError


def sent(message, scratch=None):
    return pickle.loads(packed(message, scratch and str(scratch))[HEADER:])


@pytest.fixture
def scratch(tmp_path):
    (folder := tmp_path / "scratch").mkdir()
    return folder


@pytest.mark.parametrize("size", [8, LARGE, HUGE])
def test_an_array_arrives_whole_and_leaves_nothing_behind(scratch, size):
    array = np.arange(size, dtype=np.int16).reshape(4, -1).T
    received = sent({"array": array}, scratch)["array"]
    assert np.array_equal(sent(received), array)
    assert (len(packed(received)) < 1_000) == (size != LARGE)  # a huge one goes on by name
    assert any(str(scratch) in each.path for each in psutil.Process().open_files()) == (
        size == HUGE
    )
    del received
    remove_released()
    assert list(scratch.iterdir()) == []


def test_a_file_that_windows_still_has_mapped_is_removed_later(scratch, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    with monkeypatch.context() as mapped:
        mapped.setattr(Path, "unlink", refuse)
        sent(np.zeros(HUGE, np.uint8), scratch)
        remove_released()
    assert len(list(scratch.iterdir())) == 1
    remove_released()
    assert list(scratch.iterdir()) == []


def test_a_full_temporary_folder_is_named_with_the_reason(scratch):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGE, limits[1]))
    try:
        with pytest.raises(DigitpadError, match=f"temporary folder.*{os.strerror(errno.EFBIG)}"):
            packed(np.zeros(2 * LARGE, np.uint8), str(scratch))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(scratch.iterdir()) == []
