import os
import subprocess
import sys

import psutil

from digitpad.workers.processes import Worker
from engine.jobs import tables

ABANDONED = """
from PySide6.QtCore import QCoreApplication
from digitpad.workers.processes import Workers
from engine.jobs import tables

application, workers = QCoreApplication([]), Workers()
task = workers.files.submit(tables.random_test_digit)
task.finished.connect(lambda: print(workers.files.process.processId(), workers.scratch, flush=True))
application.exec()
"""


def test_an_engine_in_the_current_folder_does_not_shadow_ours(wait, tmp_path):
    (tmp_path / "engine.py").write_text("raise SystemExit")
    worker, events = Worker("file", tmp_path / "scratch"), []
    worker.submit(tables.random_test_digit).reported.connect(events.append)
    wait(lambda: not worker.busy)
    worker.close()
    assert [event.image.shape for event in events] == [(28, 28)]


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
