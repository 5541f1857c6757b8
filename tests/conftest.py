import json
import os
import sys
from pathlib import Path

import pytest

import digitpad
import digitpad_engine
from digitpad.cli import commands
from digitpad_engine.data.reading import read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.runs.store import Store
from tests.jobs import read_page, train_on
from tests.tables import write_table

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Child processes must find the same code, even where it is not installed.
os.environ["PYTHONPATH"] = os.pathsep.join(
    str(Path(package.__file__).parents[1]) for package in (digitpad, digitpad_engine)
)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return Store.default()


@pytest.fixture(scope="session")
def mnist():
    return read_table(Mnist())


@pytest.fixture(scope="session")
def mnist_test():
    return read_table(Mnist("test"))


@pytest.fixture
def kaggle(tmp_path, mnist):
    """A folder with a train.csv of MNIST's first 1,000 rows and a test.csv of the next 300."""
    (folder := tmp_path / "kaggle").mkdir()
    write_table(folder / "train.csv", mnist.images[:1000], mnist.labels[:1000])
    write_table(folder / "test.csv", mnist.images[1000:1300])
    return folder


@pytest.fixture
def train(store, kaggle):
    """Train a small real model, and return its run."""

    def train(model="mlp", recipe="quick", data=kaggle / "train.csv", device="cpu", **chosen):
        return train_on(data, model, recipe, device, **{"epochs": 4, "batch_size": 64} | chosen)

    return train


@pytest.fixture
def read():
    return read_page


@pytest.fixture
def command(monkeypatch, capsys):
    """Run a command, and return its JSON lines, its text, or (if it must fail) its message."""

    def command(*arguments, status=0, lines=False):
        monkeypatch.setattr(sys, "argv", ["digitpad", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            commands.main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        if status and not lines:
            return err
        return list(map(json.loads, out.splitlines())) if "--json" in arguments else out

    return command
