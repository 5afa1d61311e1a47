"""CSV, TSV, aligned text and pasted cells, from bytes to a grid."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from latent_core.errors import InputError
from latent_core.io.grid import Grid, check_shape, text_columns

SEPARATORS = ("\t", ";", "|", ",", " ")
# What spreadsheets and instruments write. Rarer encodings would only be wrong guesses.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman",
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5hkscs",
)  # fmt: skip
OTHER_FORMAT = rb'(?i)\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|\{\\rtf|%PDF)'
NO_SEPARATOR = "\x1f"
NOT_A_TABLE = "This file is not a table: save your data as CSV or as an Excel workbook."
EMPTY = "This file is empty: choose one that holds a table of numbers."
SAMPLE_BYTES = 2**15
SAMPLE_LINES = 16
SAMPLE_WIDTH = 400


def read_delimited(data: bytes, separator: str | None) -> Grid:
    """Split text into cells. The separator is detected unless it is given."""
    encoding = _encoding(data)
    text = _to_utf8(data, encoding)
    if not re.search(rb"\S", text):
        raise InputError(EMPTY)
    if re.match(OTHER_FORMAT, text):
        raise InputError(NOT_A_TABLE)

    sample = _sample(text)
    detected, quote = _dialect(sample)
    separator = (detected if separator is None else separator) or NO_SEPARATOR
    if separator == " ":
        text = _squeeze_spaces(text.replace(b"\t", b" "))
    elif b'"' in text and re.search(rb' "', text):
        # A quote opens a cell only when it comes straight after the separator.
        text = re.sub(re.escape(separator.encode()) + b' +"(?!")', f'{separator}"'.encode(), text)
    try:
        return replace(_split(text, separator, quote), encoding=encoding)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(
            "This file cannot be split into cells: look for a quotation mark that is never closed."
        ) from error


def _encoding(data: bytes) -> str:
    # Numbers look alike in most encodings and drown the few words, so chardet is shown each word
    # once, from where the accents begin. UTF-16 has zero bytes, and must be shown whole.
    accent = 0 if data.isascii() else int(np.argmax(np.frombuffer(data, np.uint8) > 127))
    start = max(accent - 1024, 0) // 4 * 4
    sample = data[start : start + SAMPLE_BYTES]
    if b"\0" not in sample:
        whole_words = slice(-1 if len(sample) == SAMPLE_BYTES else None)
        words = b" ".join(dict.fromkeys(re.split(rb"[0-9.,;\s-]+", sample)[whole_words])) + b" "
        sample = words * max(500 // len(words), 1)  # it is unsure of very short texts
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise InputError(NOT_A_TABLE)
    return found


def _to_utf8(data: bytes, encoding: str) -> bytes:
    """The text in UTF-8, ending with a line end."""
    text = (
        data
        if encoding == "ascii" and data.isascii()
        else data.decode(encoding, "replace").encode()
    )
    if b"\r\r\n" in text[:SAMPLE_BYTES]:  # Python on Windows, without newline=""
        text = text.replace(b"\r\r\n", b"\n")
    return text if text.endswith((b"\n", b"\r")) else text + b"\n"


def _sample(text: bytes) -> list[bytes]:
    """A few whole lines from far enough into the file to be past any title."""
    for size in (SAMPLE_BYTES, 2**18, 2**22, len(text)):
        whole_lines = text[:size].splitlines()[: None if size >= len(text) else -1]
        lines = [line for line in whole_lines if line.strip()]
        if len(lines) >= 5:
            break
    # Of a short file we see the footnotes too, and they have fewer digits than the data.
    lines = lines[-200:]
    digits = [sum(map(line[:SAMPLE_WIDTH].count, b"0123456789")) for line in lines]
    end = np.flatnonzero(digits >= 0.6 * np.percentile(digits, 75))[-1]
    return lines[: end + 1][-SAMPLE_LINES:]


def _dialect(sample: list[bytes]) -> tuple[str, str]:
    """The separator and the quotation mark."""
    lines = [_squeeze_spaces(line[:SAMPLE_WIDTH].replace(b"\0", b"")) for line in sample]
    text = b"\n".join(lines).decode(errors="ignore")
    candidates = {s for s in SEPARATORS if 2 * sum(s.encode() in x for x in lines) >= len(lines)}
    if candidates & {"\t", ";", "|"}:
        candidates.discard(" ")  # padding, or a thousands mark
    if re.fullmatch(r"(-?\d+(,\d*)?(\s|;|$))+-?", text) and re.search(r"[;\t]| (?!\d{3}\b)", text):
        candidates.discard(",")  # nothing but the likes of "39,1 18,7"
    dialect = clevercsv.Detector().detect(text, delimiters=sorted(candidates))
    separator, quote = (dialect.delimiter, dialect.quotechar) if dialect else (None, None)
    return separator or min(candidates, key=SEPARATORS.index, default=","), quote or '"'


def _squeeze_spaces(text: bytes) -> bytes:
    """Aligned columns as cells one space apart. Quoted text stays as it is."""
    pieces = text.strip(b" ").split(b'"')
    for i in range(0, len(pieces), 2):
        while b"  " in pieces[i]:
            pieces[i] = pieces[i].replace(b"  ", b" ")
        for end in (b"\n", b"\r"):
            pieces[i] = pieces[i].replace(end + b" ", end).replace(b" " + end, end)
    return b'"'.join(pieces)


def _split(text: bytes, separator: str, quote: str) -> Grid:
    """Arrow parses the rows of the usual length; titles and other uneven rows are put back."""

    def cells_of(line: str) -> list[str]:
        return next(
            csv.reader(io.StringIO(line, newline=""), delimiter=separator, quotechar=quote), []
        )

    uneven: dict[int, str] = {}

    def keep_uneven(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    raw = np.frombuffer(text, np.uint8)
    pieces = np.array_split(raw, len(raw) // 2**18 + 1)
    line_ends = [ord(end) for end in ("\n", "\r") if end.encode() in text]
    lines = max(sum(int(np.count_nonzero(piece == end)) for piece in pieces) for end in line_ends)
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
        check_shape(len(lengths), max(line.count(separator) for line in uneven.values()) + 1)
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
