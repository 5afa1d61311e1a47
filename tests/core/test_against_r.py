"""R's results on the bundled data. scripts/r_reference.R writes them."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from latent_core import fit_fa, fit_fa_from_covariance, fit_pca
from latent_lab import datasets

R = json.loads((Path(__file__).parent / "r_reference.json").read_text(encoding="utf-8"))


def complete_rows(name):
    x = getattr(datasets, name)().values
    return x[~np.isnan(x).any(axis=1)]


@pytest.mark.parametrize("name", R["pca"])
@pytest.mark.parametrize("kind", ["raw", "standardized"])
def test_pca_is_prcomp(name, kind):
    x, expected = complete_rows(name), R["pca"][name][kind]
    model = fit_pca(x, len(expected["variances"]), standardize=kind == "standardized")
    assert_allclose(model.variances, expected["variances"], rtol=1e-7)
    assert_allclose(model.components, expected["components"], atol=1e-7)
    assert_allclose(model.transform(x[:3]), expected["scores"], rtol=1e-6)


def test_wide_pca_is_prcomp():
    assert_allclose(fit_pca(complete_rows("coffee_spectra"), 10).variances, R["coffee_variances"])


@pytest.mark.parametrize("name", R["fa"])
def test_fa_statistics_are_factanals_and_psychs(name):
    expected = R["fa"][name]
    model = fit_fa(complete_rows(name), expected["k"])
    for field in ("uniquenesses", "chi_square", "dof", "p_value"):
        assert_allclose(getattr(model, field), expected[field], rtol=1e-4)
    assert_allclose(model.kmo.overall, expected["kmo"])
    assert_allclose(model.kmo.per_variable, expected["kmo_per_variable"])
    assert_allclose(model.bartlett, expected["bartlett"], rtol=1e-6, atol=1e-300)


@pytest.mark.parametrize("name", R["fa"])
@pytest.mark.parametrize("rotation", ["none", "varimax", "promax", "oblimin"])
def test_rotations_and_scores(name, rotation):
    x, k = complete_rows(name), R["fa"][name]["k"]
    expected = R["fa"][name]["rotations"][rotation]
    from_matrix = fit_fa_from_covariance(np.cov(x.T), len(x), k, rotation=rotation)
    for model, rows in (fit_fa(x, k, rotation=rotation), x), (from_matrix, x - x.mean(axis=0)):
        assert_allclose(model.standardized_loadings, expected["loadings"], atol=1e-4)
        assert_allclose(model.factor_correlations, expected["factor_correlations"], atol=1e-4)
        assert_allclose(model.transform(rows[:3]), expected["scores"], atol=1e-4)


@pytest.mark.parametrize("name", R["best_chi_squares"])
def test_the_default_fit_is_no_worse_than_the_best_of_200_starts(name):
    x = complete_rows(name)
    n, d = x.shape
    for k, best in enumerate(R["best_chi_squares"][name], start=1):
        model = fit_fa(x, k)
        ratio = np.linalg.solve(model.covariance(), np.cov(x.T, bias=True))
        misfit = np.trace(ratio) - np.linalg.slogdet(ratio)[1] - d
        assert model.chi_square == pytest.approx((n - 1 - (2 * d + 5) / 6 - 2 * k / 3) * misfit)
        assert model.uniquenesses.min() > 0.00499
        assert model.chi_square < best + 1e-3


def test_a_heywood_case_stops_at_the_same_bound():
    model = fit_fa(complete_rows("penguins"), 1)
    assert_allclose(model.uniquenesses, R["penguin_uniquenesses"], atol=1e-5)
    assert model.heywood == (2,)


def test_missing_cells_reach_lavaans_optimum():
    expected = R["fiml"]
    model = fit_fa(datasets.questionnaire().values, expected["k"])
    for field in ("mean", "noise_variances", "log_likelihood", "chi_square", "dof", "bic"):
        assert_allclose(getattr(model, field), expected[field], rtol=0, atol=1e-3)
    lavaan_divisor = np.sqrt((model.n - 1) / model.n)
    assert model.rmsea * lavaan_divisor == pytest.approx(expected["rmsea"], rel=1e-4)
