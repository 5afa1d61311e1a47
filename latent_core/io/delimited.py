"""CSV, TSV, aligned text and pasted cells, from bytes to a grid."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from latent_core.errors import InputError
from latent_core.io.dialect import (
    SAMPLE_BYTES,
    find_dialect,
    find_encoding,
    is_one_column,
    sample_lines,
    separator_choices,
    squeeze_spaces,
)
from latent_core.io.grid import MAX_CELLS, Grid, check_shape, text_columns
from latent_core.io.table import EMPTY, NOT_A_TABLE, AmbiguousTableError

OTHER_FORMAT = rb'(?i)\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|\{\\rtf|%PDF)'
NO_SEPARATOR = "\x1f"


def read_delimited(data: bytes, separator: str | None) -> Grid:
    """Split text into cells. The separator is detected unless it is given."""
    encoding = find_encoding(data)
    text = data if encoding == "ascii" else data.decode(encoding, "replace").encode()
    if b"\r\r\n" in text[:SAMPLE_BYTES]:  # Python on Windows, without newline=""
        text = text.replace(b"\r\r\n", b"\n")
    if not text.endswith((b"\n", b"\r")):
        text += b"\n"
    if not re.search(rb"\S", text):
        raise InputError(EMPTY)
    if re.match(OTHER_FORMAT, text):
        raise InputError(NOT_A_TABLE)

    height = _count_lines(text)
    check_shape(height, 1)
    sample = sample_lines(text)
    detected, quote = find_dialect(sample)
    guessed = separator is None
    separator = detected if guessed else separator
    if separator is None:
        raise AmbiguousTableError(
            "It is not clear what separates the columns: choose one.", *separator_choices()
        )
    separator = separator or NO_SEPARATOR
    try:
        width = _usual_width(sample, separator, quote)
        check_shape(height, width)
        grid = _split(_unpadded(text, separator), separator, quote, height, width)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(
            "This file cannot be split into cells: look for a quotation mark that is never closed."
        ) from error
    if guessed and separator == "," and is_one_column(text):
        return read_delimited(data, "")
    return replace(grid, encoding=encoding)


def _unpadded(text: bytes, separator: str) -> bytes:
    """Without the spaces that align columns, or that keep a quotation mark from opening a cell."""
    if separator == " ":
        return squeeze_spaces(text.replace(b"\t", b" "))
    if b'"' in text and re.search(rb' "', text):
        return re.sub(re.escape(separator.encode()) + b' +"(?!")', f'{separator}"'.encode(), text)
    return text


def _count_lines(text: bytes) -> int:
    pieces = np.array_split(np.frombuffer(text, np.uint8), len(text) // 2**18 + 1)
    ends = [end for end in b"\n\r" if end in text]
    return max(sum(int(np.count_nonzero(piece == end)) for piece in pieces) for end in ends)


def _usual_width(sample: list[bytes], separator: str, quote: str) -> int:
    if separator == " ":
        sample = [squeeze_spaces(line.replace(b"\t", b" ")) for line in sample]
    check_shape(1, min(line.count(separator.encode()) for line in sample) + 1)
    widths = Counter(
        len(_cells_of(line.decode(errors="ignore"), separator, quote)) for line in sample
    )
    return max(widths, key=lambda width: (widths[width], width))


def _cells_of(line: str, separator: str, quote: str) -> list[str]:
    return next(csv.reader(io.StringIO(line, newline=""), delimiter=separator, quotechar=quote), [])


def _split(text: bytes, separator: str, quote: str, height: int, width: int) -> Grid:
    """Arrow parses the rows of the usual length; titles and other uneven rows are put back."""

    uneven: dict[int, str] = {}
    widest = width

    def keep_uneven(row: pyarrow.csv.InvalidRow) -> str:
        nonlocal widest
        uneven[row.number - 1], widest = row.text, max(widest, row.actual_columns)
        return "skip" if (height - 1) * widest <= MAX_CELLS else "error"

    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                column_names=[str(j) for j in range(width)],
                use_threads=False,  # only then does Arrow know the number of an uneven row
                block_size=max(2**22, 2**14 * width, 4 * len(text) // height),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=quote,
                newlines_in_values=quote.encode() in text,
                ignore_empty_lines=False,
                invalid_row_handler=keep_uneven,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(map(str, range(width)), pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    finally:
        check_shape(height, widest)
    cells_of = partial(_cells_of, separator=separator, quote=quote)
    lengths = np.full(cells.num_rows + len(uneven), width, dtype=np.intp)
    # An open quotation swallows the rest of the file, line ends and all, into the last row.
    last_line = uneven.get(len(lengths) - 1)
    last = (
        cells.column(width - 1)[-1].as_py() if last_line is None else cells_of(last_line + "\n")[-1]
    )
    if last and last[-1] in "\r\n" and not text[-99:].rstrip().endswith(quote.encode()):
        raise InputError(
            f"A quotation mark in row {len(lengths)} is never closed: close it or remove it."
        )
    if uneven:
        rows = {row: cells_of(line) for row, line in uneven.items()}
        lengths[list(rows)] = [len(row) for row in rows.values()]
        cells = _insert_rows(cells, rows, int(lengths.max()))
    return Grid(cells, lengths, separator=separator)


def _insert_rows(cells: pa.Table, rows: dict[int, list[str]], width: int) -> pa.Table:
    """`cells` with `rows` at their own row numbers."""
    extra = text_columns(list(rows.values()), max(width, cells.num_columns))
    both = pa.concat_tables([cells, extra], promote_options="default")
    is_extra = np.zeros(both.num_rows, dtype=bool)
    is_extra[list(rows)] = True
    source = np.where(is_extra, cells.num_rows + is_extra.cumsum(), (~is_extra).cumsum()) - 1
    runs = np.split(source, np.flatnonzero(np.diff(source) != 1)[:8] + 1)
    if len(runs) > 8:
        return both.take(source)
    return pa.concat_tables([both.slice(run[0], len(run)) for run in runs])  # copies nothing
