"""The encoding and the separator of a text file: chardet and CleverCSV judge a sample of it."""

import re

import chardet
import clevercsv
import numpy as np

from latent_core.errors import InputError
from latent_core.io.table import NOT_A_TABLE, AmbiguousTableError, Choice, excerpt

SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars", " ": "Spaces"}
# What spreadsheets and instruments write. Rarer encodings would only be wrong guesses.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman",
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5hkscs",
)  # fmt: skip
SAMPLE_BYTES = 2**15
SAMPLE_LINES = 9
SAMPLE_WIDTH = 160
# Free text is full of commas and spaces that separate nothing, so the sample has an x in its place.
QUOTED = re.compile(rb'"(?<![^\s,;|]")(?:[^"]|"")*+"(?![^\s,;|])')
PROSE = re.compile(rb"[A-Za-z\x80-\xff][A-Za-z'\x80-\xff]*+(?:[,;.]? [A-Za-z'\x80-\xff]++)*+")
COMMA_DECIMAL = re.compile(rb"[+-]?\d+(,\d+(E[+-]\d+)?)?|[+-]?\d{1,3}(\.\d{3})+,\d+")
NOISE = rb"\0|(?<=\d)'(?=\d)"  # the apostrophe in 1'250 quotes nothing


def find_encoding(data: bytes) -> str:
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


def sample_lines(text: bytes) -> list[bytes]:
    """A few whole lines from far enough into the file to be past any title."""
    for size in (SAMPLE_BYTES, 2**18, 2**22, len(text)):
        whole_lines = QUOTED.sub(b'"x"', text[:size]).splitlines()[
            : None if size >= len(text) else -1
        ]
        lines = [line for line in whole_lines if line.strip()]
        if len(lines) >= 5:
            break
    # Of a short file we see the footnotes too, and they have fewer digits than the data.
    lines = lines[-200:]
    digits = [sum(map(line[:SAMPLE_WIDTH].count, b"0123456789")) for line in lines]
    end = np.flatnonzero(digits >= 0.6 * np.percentile(digits, 75))[-1]
    return lines[: end + 1][-SAMPLE_LINES:]


def find_dialect(sample: list[bytes]) -> tuple[str | None, str]:
    """The separator, if one stands out, and the quotation mark."""
    lines = [PROSE.sub(b"x", re.sub(NOISE, b"", line[:SAMPLE_BYTES])) for line in sample]
    lines = [squeeze_spaces(line)[:SAMPLE_WIDTH] for line in lines]
    text = b"\n".join(lines).decode(errors="ignore")
    candidates = {s for s in SEPARATORS if 2 * sum(s.encode() in x for x in lines) >= len(lines)}
    # Spaces and commas within numbers separate nothing.
    if candidates & {"\t", ";", "|"}:
        candidates.discard(" ")
        if not re.search(r"\D,|,[^\d\n]", text):
            candidates.discard(",")
    elif re.search(r",\d+ (?!\d{3}\b)-?\d", text) and not re.search(r"\D,|\.|,\d*[^\d\s]", text):
        candidates.discard(",")  # the likes of "39,1 18,7"
    dialect = clevercsv.Detector().detect(text, delimiters=sorted(candidates))
    return (dialect.delimiter, dialect.quotechar or '"') if dialect else (None, '"')


def is_one_column(text: bytes) -> bool:
    """Whether the one comma in lines such as 39,1 is a decimal mark. The line above them tells."""
    lines = [line.strip() for line in text[:SAMPLE_BYTES].splitlines()[:500]]
    rows = [i for i, line in enumerate(lines) if re.match(rb"[+-]?\d", line)]
    if not rows or not all(COMMA_DECIMAL.fullmatch(lines[i]) for i in rows):
        return False
    example = next((lines[i].decode() for i in rows if b"," in lines[i]), None)
    name = QUOTED.sub(b"x", lines[rows[0] - 1]) if rows[0] else b""
    if example is None or re.search(rb",(?! )", name) or all(b"." in lines[i] for i in rows):
        return False
    if name and b"," not in name:
        return True
    raise AmbiguousTableError(
        f"{excerpt(example)} could be one number with a decimal comma, or two: choose one.",
        Choice("One number", {"separator": "", "decimal": ","}),
        Choice("Two numbers", {"separator": ","}),
    )


def separator_choices(tried: str | None = None) -> list[Choice]:
    names = SEPARATORS | {"": "Nothing"}
    return [Choice(name, {"separator": mark}) for mark, name in names.items() if mark != tried]


def squeeze_spaces(text: bytes) -> bytes:
    """Aligned columns as cells one space apart. Quoted text stays as it is."""
    pieces = text.strip(b" ").split(b'"')
    for i in range(0, len(pieces), 2):
        while b"  " in pieces[i]:
            pieces[i] = pieces[i].replace(b"  ", b" ")
        for end in (b"\n", b"\r"):
            pieces[i] = pieces[i].replace(end + b" ", end).replace(b" " + end, end)
    return b'"'.join(pieces)
