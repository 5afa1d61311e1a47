"""One colour for each role, in pictures and formulas alike, and the style sheet built on them."""

from functools import cache
from typing import Literal, TypeAlias

from latent_lab.paths import PACKAGE

WEB = PACKAGE / "web"

Role: TypeAlias = Literal[
    "data", "truth", "model", "residual", "latent",
    "source1", "source2", "source3", "source4",
    "ink", "muted", "paper",
]  # fmt: skip

# (on light, on dark). Each reads as text on its paper, with a contrast of 4.5 or more.
COLOURS: dict[Role, tuple[str, str]] = {
    "data": ("#566275", "#a9b4c4"),
    "truth": ("#087a55", "#4fd0a0"),
    "model": ("#1560c8", "#6cb0ff"),
    "residual": ("#bf4408", "#ff9457"),
    "latent": ("#a62f84", "#f08fd2"),
    "source1": ("#007489", "#45c8dc"),
    "source2": ("#9a6000", "#f2b83c"),
    "source3": ("#6d3fc9", "#b9a0ff"),
    "source4": ("#b3263e", "#ff8796"),
    "ink": ("#1d2330", "#e8ebf0"),
    "muted": ("#666c78", "#97a0ae"),
    "paper": ("#fdfcfa", "#12161d"),
}
SOURCES: tuple[Role, ...] = ("source1", "source2", "source3", "source4")


@cache
def style_sheet() -> str:
    variables = "".join(f"--{role}:light-dark({a},{b});" for role, (a, b) in COLOURS.items())
    classes = "".join(f".role-{role}{{color:var(--{role})}}" for role in COLOURS)
    sheets = "".join(path.read_text(encoding="utf-8") for path in sorted(WEB.glob("css/*.css")))
    return f".stApp{{{variables}}}{classes}{sheets}"
