"""Reads Parquet: a column for each pixel, or as Hugging Face stores images, one of PNG files."""

import io
from typing import IO

import numpy as np
import pyarrow as pa
from PIL import Image
from pyarrow import compute, parquet

from digitpad_engine.arrays import PIXELS, SIDE
from digitpad_engine.data.formats import columns as layout
from digitpad_engine.data.formats.numbers import Collector, Numbers, refusal
from digitpad_engine.data.table import MAX_ID, RawTable, check_row_count, check_size
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Progress, Working

CHUNK_ROWS = 4_096


def read_table(name: str, stream: IO[bytes]) -> Working[RawTable]:
    try:
        file = parquet.ParquetFile(stream)
        rows, groups = file.metadata.num_rows, range(file.num_row_groups)
        check_row_count(name, rows)
        check_size(name, sum(file.metadata.row_group(each).total_byte_size for each in groups))
        collector, ids, done, columns = Collector(), [], 0, None
        for batch in file.iter_batches(CHUNK_ROWS):
            packed = next((n for n, kind in enumerate(batch.schema.types) if _is_image(kind)), None)
            columns = columns or _columns(name, batch, packed)
            parts = [_numbers(batch[n]) for n in columns.numeric if n < batch.num_columns]
            if packed is not None:
                parts.insert(0, _pixels(name, batch[packed], done))
            numbers = np.column_stack(parts)
            collector.add(numbers, refusal(name, numbers, done))
            if columns.id is not None:
                ids += [str(each)[: MAX_ID + 1] for each in batch[columns.id].to_pylist()]
            yield Progress((done := done + len(batch)) / rows)
    except (pa.ArrowException, UnicodeError) as error:
        raise DigitpadError(f"{name} is damaged, or holds something other than numbers.") from error
    return columns.table(collector, ids) if columns else RawTable(collector.images())


def _is_image(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(kind) or pa.types.is_binary(kind))


def _columns(name: str, batch: pa.RecordBatch, packed: int | None) -> layout.Columns:
    header = [each * (not each.startswith("__index")) for each in batch.schema.names]
    if packed is not None:  # its pixels are laid out as if they followed the other columns
        header[packed] = ""
        header += [f"pixel{n}" for n in range(PIXELS)]
    elif layout.is_bare_numbering(header):
        rows = np.column_stack(list(map(_numbers, batch.columns))).astype(str).tolist()
        return layout.unnamed_columns(name, rows, (), indexed=False)
    return layout.named_columns(name, header, [])


def _numbers(column: pa.Array) -> Numbers:
    return np.asarray(compute.cast(column, pa.float32(), safe=False).to_numpy(zero_copy_only=False))


def _pixels(name: str, column: pa.Array, first_row: int) -> Numbers:
    if pa.types.is_struct(column.type) and "bytes" in column.type.names:
        column = column.field("bytes")
    images = np.empty((len(column), PIXELS), np.float32)
    for row, cell in enumerate(column.to_pylist()):
        try:
            if isinstance(cell, bytes):
                picture = Image.open(io.BytesIO(cell), formats=("PNG", "JPEG", "BMP"))
                cell = picture.convert("L") if picture.size == (SIDE, SIDE) else None
            images[row] = np.reshape(cell, PIXELS)
        except (OSError, ValueError, TypeError, SyntaxError, Image.DecompressionBombError) as error:
            place = f"{name}, row {first_row + row + 1:,}"
            raise DigitpadError(f"{place}: the image is damaged, or is not 28×28.") from error
    return images
