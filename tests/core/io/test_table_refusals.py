"""Files that cannot be used get one sentence, and oversized ones get it before memory is spent."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from latent_core import InputError
from latent_core.io import read_table

WORKBOOK = Path(__file__).parent / "tables" / "title_above_header.xlsx"


def rewritten(cells, shared_text="x"):
    """The sample workbook with other cells in its sheet."""
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{shared_text}</t></si></sst>",
    }
    with zipfile.ZipFile(WORKBOOK) as source:
        parts = {name: source.read(name) for name in source.namelist()} | parts
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return saved.getvalue()


def far_cell(reference):
    return rewritten(f'<row><c r="A1"><v>1</v></c><c r="{reference}"><v>1</v></c></row>')


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\r\n", "is empty"),
        (rewritten(""), "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a table"),
        (b"RIFF\x24\0\0\0WAVEfmt " + bytes(40), "not a table"),
        (b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "not a table"),
        (b'{"a": [1, 2],\n"b": [3, 4]}', "not a table"),
        (b"name,town\nAnn,Oslo\nBo,Bern\n", "no column of numbers"),
        (b"a,b,c\n", "no column of numbers"),
        (b'n,a,b\np,1,2\n"q,3,4\nr,5,6\n', "row 3 is never closed"),
        (b'a,b,n\n1,2,p\n3,4,"q\n5,6,r\n', "row 3 is never closed"),
        (WORKBOOK.read_bytes()[:3000], "cannot be opened"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_sentence_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_table(data, "upload.csv")
    assert ". " not in str(error.value)


OVERSIZED = {
    "bytes": lambda: bytes(201 * 2**20),
    "cells": lambda: (b"1," * 99 + b"1\n") * 250_002,
    "one long row": lambda: b"1,2\n" * 30_000 + b"," * 5_000 + b"\n",
    "padded quotes": lambda: (b'"1", ' * 99 + b'"1"\n') * 250_002,
    "blank lines": lambda: b"a,b\n1,2\n" + b"\n" * 60_000_000,
    "unpacked": lambda: rewritten(" " * 201 * 2**20),
    "last cell": lambda: far_cell("XFD1048576"),
    "far cell": lambda: far_cell("CV1000000"),
    "repeated text": lambda: rewritten(
        '<row><c t="s"><v>0</v></c></row>' * 100_000, shared_text="x" * 32_000
    ),
}


@pytest.mark.parametrize("make", OVERSIZED.values(), ids=OVERSIZED)
def test_a_refusal_names_the_limit(make):
    with pytest.raises(InputError, match="200 MB and 25 million cells"):
        read_table(make(), "big")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")
def test_refusals_fit_under_a_memory_cap(tmp_path):
    for name in OVERSIZED.keys() - {"bytes", "unpacked", "padded quotes"}:
        (tmp_path / name).write_bytes(OVERSIZED[name]())
    script = """
import pathlib, resource, sys
import psutil
from latent_core import InputError
from latent_core.io import read_table
read_table(b"a,b\\n1,2\\n", "warm-up")
cap = psutil.Process().memory_info().data + 300 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_table(path.read_bytes(), path.name)
    except InputError as error:
        print(error)
"""
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", script, tmp_path]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert result.stdout.count("25 million cells") == 6
