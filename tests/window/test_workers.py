import os
import pickle
import subprocess
import sys
from itertools import count

import psutil
import pytest

from digitpad.workers.processes import Worker
from digitpad.workers.slot import JobSlot
from digitpad_engine.analysis.examples import Example
from digitpad_engine.api.tables import OpenTable, RandomDigit
from digitpad_engine.data.source import Mnist, TableFile
from digitpad_engine.errors import DigitpadError

ABANDONED = """
from PySide6.QtCore import QCoreApplication
from digitpad.workers.processes import Workers
from digitpad_engine.api.tables import RandomDigit

application, workers = QCoreApplication([]), Workers()
files = workers.files
tell = lambda _: print(files.process.processId(), workers.scratch, flush=True)
files.submit(RandomDigit(), None, tell)
application.exec()
"""


def test_an_engine_in_the_current_folder_does_not_shadow_ours(wait, tmp_path, store):
    (tmp_path / "engine.py").write_text("raise SystemExit")
    worker, events = Worker("file", tmp_path / "scratch"), []
    (slot := JobSlot(worker, store)).reported.connect(events.append)
    slot.start(RandomDigit())
    wait(lambda: not worker.busy)
    worker.close()
    assert [event.image.shape for event in events] == [(28, 28)]


@pytest.mark.parametrize("reply", [0, 1], ids=["an event", "the end"])
def test_a_reply_that_cannot_be_read_fails_only_its_own_job(
    wait, workers, store, monkeypatch, reply
):
    replies, loads, heard = count(), pickle.loads, []
    monkeypatch.setattr(
        pickle, "loads", lambda data: loads(data[: -5 if next(replies) == reply else None])
    )
    first, second = (JobSlot(workers.files, store) for _ in range(2))
    first.failed.connect(heard.append)
    second.reported.connect(heard.append)
    for slot in (first, second):
        slot.start(RandomDigit())
    wait(lambda: not workers.files.busy)
    assert [type(each) for each in heard] == [DigitpadError, Example]
    assert not first.busy


def test_a_slot_follows_only_the_latest_request_and_forgets_a_replaced_one(
    wait, workers, store, kaggle
):
    slot, rows = JobSlot(workers.files, store), []
    slot.reported.connect(lambda opened: rows.append(opened.table.summary.rows))
    slot.start(OpenTable(Mnist()))
    slot.start(OpenTable(TableFile(kaggle)))
    slot.follow(OpenTable(Mnist("test")))
    slot.follow(OpenTable(TableFile(kaggle, "test")))
    wait(lambda: not slot.busy)
    assert rows == [1000, 300]


def test_children_and_scratch_files_go_with_a_killed_window(wait):
    with subprocess.Popen(
        [sys.executable, "-c", ABANDONED], stdout=subprocess.PIPE, text=True
    ) as parent:
        pid, scratch = parent.stdout.readline().strip().split(" ", 1)
        child = psutil.Process(int(pid))
        parent.kill()

    def gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait(gone)
    assert not os.path.exists(scratch)
