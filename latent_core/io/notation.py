"""How people write numbers, as patterns and as operations on whole columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from latent_core.arrays import Mask
from latent_core.io.grid import PADDING

CURRENCY = r"(?:R|US|A|C)?\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|zł|Kč|kr\.?"
NO_VALUE = (
    r"(?i)^(n[./]?[ad]\.?|-?nan%?|null|none|nil|missing|<na>|\\n|k\.a\.|\.{1,3}|\?"
    rf"|({CURRENCY})? *(--?|[–—]) *({CURRENCY})?"
    r"|#\S+[!?]|#(n/?[abdv]|н/д)|err:\d+|\.[a-z])$"  # spreadsheets' errors, and Stata's .a to .z
)
# Other ways to write a number, each with a sign that a column may need the slow replacement.
RESPELLINGS = (
    (b'="', r'^="(.*)"$', r"\1"),  # how exports keep Excel from changing a cell
    (
        b"(",
        rf"^({CURRENCY})? *\( *((?:{CURRENCY})? *[\d.,][^()]*?) *\)( ?\D+)?$",
        r"-\1\2\3",
    ),  # accountants
    (b"[", r"^\[(0?[.,]\d+)\]$", r"\1"),  # a reliability
    (b"-", r"^([\d.,]*[.,]\d+)-$", r"-\1"),
    (b"D", r"^([+-]?\d*\.\d+)D([+-]\d+)$", r"\1E\2"),  # Fortran
)
UNIT = (
    rf"%|‰|{CURRENCY}|°[CF]?|[kcmμn]?m[23]?|[kmμn]?g|[mμd]?[lL]|[mμn]?s|min|h|[kM]?Hz|[mk]?[VWJN]"
    r"|[hkM]?Pa|ppm|ppb|dB|lbs?|oz|ft|in|mph|km/h|m/s|[mμ]?g/[dm]?[lL]|kcal|\*+|†"
)
OTHER = {".": ",", ",": "."}


def number_pattern(mark: str) -> str:
    """The pattern of a number with this decimal mark. Indian grouping is 12,34,567."""
    group = f"[{OTHER[mark]}'’ ]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"^[+-]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$"


def tidy(text: pa.StringArray) -> pa.StringArray:
    """Without padding, and with plain digits, spaces and minus signs for typographic ones."""
    if raw_bytes(text).isascii():
        return pc.ascii_trim(text, " \t\r\n\0")
    text = pc.utf8_normalize(text, "NFKC")
    return pc.utf8_trim(pc.replace_substring_regex(text, r"^\s*[−–](.)", r"-\1"), PADDING)


def without_units(text: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """“$5”, “12 %” and “3.1 kg” as their numbers and their units. Other cells have the unit ""."""
    raw = raw_bytes(text)
    for sign, written, meant in RESPELLINGS:
        if sign in raw:
            text = pc.replace_substring_regex(text, written, meant)
    has_unit = pc.match_substring_regex(text, rf"^-?({CURRENCY}) *-?[\d.,]|\d ?({UNIT})$")
    pattern = rf"^(?P<sign>-?)(?P<before>{CURRENCY}|) *(?P<number>.*?\d) ?(?P<after>{UNIT}|)$"
    parts = pc.extract_regex(pc.if_else(has_unit, text, None), pattern)
    sign, before, number, after = parts.flatten()
    numbers = pc.coalesce(pc.binary_join_element_wise(sign, number, ""), text)
    return numbers, pc.binary_join_element_wise(before, after, "").fill_null("")


def matches(text: pa.StringArray, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(text, pattern))


def as_mask(flags: pa.BooleanArray) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False))


def raw_bytes(text: pa.StringArray) -> bytes:
    buffer = text.buffers()[2]
    return bytes(buffer) if buffer else b""
