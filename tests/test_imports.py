"""Imports run one way: pages → latent_lab → latent_core."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imported(folder, *, skip=None):
    """The top-level packages that each file in `folder` imports."""
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        if skip and path.is_relative_to(ROOT / skip):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                for name in names:
                    found.setdefault(name.partition(".")[0], path)
    assert found
    return {name: path for name, path in found.items() if name not in sys.stdlib_module_names}


def test_the_mathematics_needs_only_numpy_and_scipy():
    found = imported("latent_core", skip="latent_core/io")
    assert set(found) <= {"latent_core", "numpy", "scipy"}, found


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("latent_core/io", {"streamlit", "plotly", "latent_lab", "pages"}),
        ("latent_lab", {"pages", "tests", "sklearn"}),
        ("pages", {"pages", "tests", "sklearn", "scipy"}),
    ],
)
def test_nothing_imports_from_above(folder, forbidden):
    assert not {name: path for name, path in imported(folder).items() if name in forbidden}


def test_pages_hold_no_linear_algebra():
    assert not [p for p in (ROOT / "pages").rglob("*.py") if "linalg" in p.read_text("utf-8")]


def test_importing_the_core_loads_no_reader():
    code = "import latent_core, sys; sys.exit(bool({'pandas', 'av'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
