import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from latent_core import InputError, cross_validate, fit_fa, fit_ppca, parallel_analysis
from tests.support.factor_tables import factor_table


@pytest.mark.parametrize(
    ("n", "d", "missing"), [(50, 20, 0), (12, 60, 0), (220, 200, 0), (60, 8, 0.3), (4100, 10, 0.3)]
)
def test_thresholds_are_those_of_full_random_tables(n, d, missing):
    x, rng = factor_table(n, d, 2, missing=missing), np.random.default_rng(1)

    def eigenvalues(table):
        filled = np.nan_to_num(table - np.nanmean(table, axis=0))
        return np.linalg.eigvalsh(np.corrcoef(filled.T))[::-1][: min(n - 1, d)]

    noise = [eigenvalues(rng.standard_normal((n, d)) + 0 * x) for _ in range(150)]
    result = parallel_analysis(x)
    assert_allclose(result.observed, eigenvalues(x), atol=1e-10)
    assert (abs(result.thresholds - np.quantile(noise, 0.95, axis=0)) < np.std(noise, axis=0)).all()
    assert result.k == 2


def test_noise_seldom_has_a_component():
    tables = np.random.default_rng(0).standard_normal((40, 50, 6))
    assert sum(parallel_analysis(x).k > 0 for x in tables) <= 6  # 2 are expected


def test_the_seed_fixes_the_thresholds():
    x = pd.DataFrame(factor_table(40, 5, 1))
    first, again, other = (parallel_analysis(x, seed=seed).thresholds for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert (first != other).all()


@pytest.mark.parametrize(("model", "fit"), [("ppca", fit_ppca), ("fa", fit_fa)])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_scores_are_held_out_likelihoods(model, fit, missing):
    x = factor_table(30, 6, 1, missing=missing)
    scores = [fit(np.delete(x, i, axis=0), 1).row_log_likelihoods(x[[i]]) for i in range(30)]
    result = cross_validate(x, model, [1], folds=30)
    assert result.log_likelihoods[0] == pytest.approx(np.mean(scores), abs=0.01)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_cross_validation_finds_the_true_k(missing):
    assert cross_validate(factor_table(300, 20, 3, missing=missing), "fa", range(1, 6)).k == 3


def test_cross_validation_stops_at_a_k_with_no_noise():
    result = cross_validate(factor_table(50, 3, 1) @ factor_table(3, 8, 1))
    assert result.ks.tolist() == [1, 2]
    assert "Stopped before k = 3" in result.notes[0]


@pytest.mark.parametrize(
    "options", [{"model": "ica"}, {"folds": 1}, {"ks": []}, {"ks": 3}, {"ks": [9]}, {"seed": -1}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        cross_validate(factor_table(40, 5, 1), **options)
