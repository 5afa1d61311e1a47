"""The manual's links lead somewhere, and its guide to adding an experiment works."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from latent_lab.course import COURSE
from latent_lab.stage import Controls, wire
from tests.support.pages import show

ROOT = Path(__file__).parents[1]
TEACHING = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
LINKS = re.findall(r"\(http://127.0.0.1:8501/([\w-]*)\??(.*?)\)", TEACHING)


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_linked_files_exist(path):
    prose = re.sub(r"```.*?```|`.*?`", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert not [target for target in targets if not (path.parent / target).exists()]


def test_the_lectures_cover_every_lesson_in_order():
    lessons = [entry.address for entry in COURSE if not entry.address.startswith("your-")]
    assert [address for address, query in LINKS if "present" in query] == lessons
    for plan in TEACHING.split("### ")[1:]:
        assert sum(map(int, re.findall(r"^\| (\d+) \|", plan, flags=re.MULTILINE))) == 70


@pytest.mark.parametrize(("address", "query"), [link for link in LINKS if "&" in link[1]])
def test_a_lectures_link_sets_its_controls(address, query):
    state = {name: value for name, value in parse_qsl(query) if name != "present"}
    assert show(address, **state).controls.state == state


def test_the_guides_experiment_draws():
    guide = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    script = {}
    exec(re.search(r"```python\n(.*?)```", guide, flags=re.DOTALL)[1], script)
    assert b"shadows" in wire.encode(script["draw"](Controls({"n": "50"})), str)
