"""The examples in docs/api.md and in the fits' docstrings print what they claim."""

import doctest
from pathlib import Path

import pytest

from latent_core import pca, ppca
from latent_core.fa import fit


def test_the_manual():
    page = Path(__file__).parents[2] / "docs" / "api.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("module", [pca, ppca, fit])
def test_the_docstrings(module):
    results = doctest.testmod(module)
    assert results.attempted
    assert not results.failed
