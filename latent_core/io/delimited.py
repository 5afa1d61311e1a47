"""CSV, TSV, aligned text and pasted cells, from bytes to a grid."""

import csv
import io
import re
from collections import Counter

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from latent_core.errors import InputError
from latent_core.io.grid import Grid, check_shape, text_columns

SEPARATORS = (",", ";", "\t", "|", " ")
NO_SEPARATOR = "\x1f"
NOT_A_TABLE = "This file is not a table: save your data as CSV or as an Excel workbook."
EMPTY = "This file is empty: choose one that holds a table of numbers."
SAMPLE_BYTES = 2**15
SAMPLE_LINES = 40


def read_delimited(data: bytes, separator: str | None) -> Grid:
    """Split text into cells. The separator is detected unless it is given."""
    text = _to_utf8(data)
    if not re.search(rb"\S", text):
        raise InputError(EMPTY)
    if re.match(rb'\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|\{\\rtf)', text, re.I):
        raise InputError(NOT_A_TABLE)

    dialect = clevercsv.Detector().detect(
        "\n".join(_squeeze_spaces(line[:1000]).decode(errors="ignore") for line in _sample(text)),
        delimiters=SEPARATORS,
    )
    if separator is None:
        separator = dialect.delimiter if dialect else ","
    separator = separator or NO_SEPARATOR
    quote = (dialect.quotechar if dialect else "") or '"'
    if separator == " ":
        text = _squeeze_spaces(text.replace(b"\t", b" "))
    elif b'"' in text:
        # A quote opens a cell only when it comes straight after the separator.
        text = re.sub(re.escape(separator.encode()) + b' +"(?!")', f'{separator}"'.encode(), text)
    try:
        return _split(text, separator, quote)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(
            "This file cannot be split into cells: look for a quotation mark that is never closed."
        ) from error


def _to_utf8(data: bytes) -> bytes:
    """The text in UTF-8, with every line ended by a line feed."""
    # Numbers look the same in most encodings, so the sample is taken where the accents begin.
    accent = 0 if data.isascii() else int(np.argmax(np.frombuffer(data, np.uint8) > 127))
    start = max(accent - 1024, 0) // 4 * 4
    sample = data[start : start + SAMPLE_BYTES + 4]
    encoding = chardet.detect(sample, max_bytes=SAMPLE_BYTES, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(NOT_A_TABLE)
    text = data if encoding == "ascii" else data.decode(encoding, "replace").encode()
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def _sample(text: bytes) -> list[bytes]:
    """Whole lines that are typical of the table: its longest early ones, which no title is."""
    end = text.find(b"\n", SAMPLE_BYTES)
    for _ in range(4):
        end = text.find(b"\n", end + 1) if end >= 0 else end
    lines = [line for line in text[:end].split(b"\n") if line.strip()] or [text.strip()]
    worded = Counter(bool(re.search(rb"\d", line)) for line in lines)
    return (lines if worded[True] < SAMPLE_LINES else lines[len(lines) // 2 :])[-SAMPLE_LINES:]


def _squeeze_spaces(text: bytes) -> bytes:
    """Aligned columns as cells one space apart. Quoted text stays as it is."""
    pieces = text.strip(b" ").split(b'"')
    for i in range(0, len(pieces), 2):
        while b"  " in pieces[i]:
            pieces[i] = pieces[i].replace(b"  ", b" ")
        pieces[i] = pieces[i].replace(b"\n ", b"\n").replace(b" \n", b"\n")
    return b'"'.join(pieces)


def _split(text: bytes, separator: str, quote: str) -> Grid:
    """Arrow parses the rows of the usual length; titles and other uneven rows are put back."""

    def cells_of(line: str) -> list[str]:
        return next(csv.reader(io.StringIO(line), delimiter=separator, quotechar=quote), [])

    uneven: dict[int, str] = {}

    def keep_uneven(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    lines = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
    sample = _sample(text)
    check_shape(1, min(line.count(separator.encode()) for line in sample) + 1)
    widths = Counter(len(cells_of(line.decode(errors="ignore"))) for line in sample[-9:])
    width = max(widths, key=lambda size: (widths[size], size))
    check_shape(lines, width)
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(
            column_names=[str(j) for j in range(width)],
            use_threads=False,  # only then does Arrow know the number of an uneven row
            block_size=max(2**22, 2**14 * width, 4 * max(map(len, sample))),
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
    lengths = np.full(cells.num_rows + len(uneven), width, dtype=np.intp)
    if uneven:
        for row, line in uneven.items():
            check_shape(len(lengths), line.count(separator) + 1)
            if "\n" in line and line.count(quote) % 2:
                raise InputError(
                    f"A quotation mark in row {row + 1} is never closed: close it or remove it."
                )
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
