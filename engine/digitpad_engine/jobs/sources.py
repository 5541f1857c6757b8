"""Opens any source as a table: a file of rows, labelled strokes, or folders of pictures."""

from dataclasses import replace
from pathlib import Path

from digitpad_engine.api.pages import ReadDigitFolders
from digitpad_engine.data.locating import digit_folders
from digitpad_engine.data.reading import stream_table
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.samples import read_samples, table_of
from digitpad_engine.ink.stroke_file import STROKE_SUFFIXES
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.progress import Progress, Working
from digitpad_engine.runs.collections import FOLDER
from digitpad_engine.runs.store import Store


def opened(store: Store, source: Source) -> Working[DigitTable]:
    path = source.path
    if path.suffix.lower() in STROKE_SUFFIXES:
        name = path.stem if path.parent == store.home / FOLDER else path.name
        table = yield from table_of(name, read_samples(path))
    elif digit_folders(path):
        table = yield from _pictures(store, path)
    else:
        table = yield from stream_table(source)
    return store.notes.with_edit_counts(replace(table, source=source))


def _pictures(store: Store, folder: Path) -> Working[DigitTable]:
    for event in perform(ReadDigitFolders(folder), store):
        if isinstance(event, Progress):
            yield event
    assert isinstance(event, DigitTable)
    return event
