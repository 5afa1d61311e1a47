import re
from itertools import permutations

import numpy as np
import pytest

from tests.support.outlines import gaussian_of
from tests.support.pages import show

STARTS = ["".join(order) for digits in ("12", "123") for order in permutations(digits)]
TERM = re.compile(r"\\model\{([\d.]+)\}\\times\\underset\{(.*?)\}")
pytestmark = pytest.mark.parametrize("seed", range(3))


def turned(start, **state):
    d = len(start)
    return show("ppca-why-eigenvectors", view=f"{d}d", **{f"pairing{d}": start}, **state)


@pytest.mark.parametrize("start", STARTS)
def test_the_table_is_doubly_stochastic_and_the_blend_in_the_formula(start, seed):
    page, d = turned(start, seed=seed, angle=51), len(start)
    (_, s), (_, c) = gaussian_of(page.find("data's S")), gaussian_of(page.find("model's C"))
    u, v = (np.linalg.eigh(matrix)[1][:, ::-1] for matrix in (s, c))
    p = page.find("matrix").values
    np.testing.assert_allclose(p, (v.T @ u) ** 2, atol=1e-9)
    np.testing.assert_allclose([p.sum(axis=0), p.sum(axis=1)], 1)
    blend = sum(
        float(weight) * np.eye(d)[[int(j) - 1 for j in re.findall(r"\d", pairing)]]
        for weight, pairing in TERM.findall(page.scene.formula[1])
    )
    np.testing.assert_allclose(blend, p, atol=0.011)
    assert page.number("Misfit") == pytest.approx(np.trace(np.linalg.solve(c, s)), abs=0.005)


@pytest.mark.parametrize("start", STARTS)
def test_only_the_sorted_pairing_reaches_the_least_misfit(start, seed):
    page = turned(start, seed=seed)
    misfits, least = page.find("misfit").at[:, 1], page.find("best").y
    assert least - 1e-9 <= misfits.min() <= misfits.max() <= page.find("worst").y + 1e-9
    assert (misfits[0] == pytest.approx(least)) == (start in ("12", "123"))
