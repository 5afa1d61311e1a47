import numpy as np
import pytest
from scipy.stats import norm
from sklearn.decomposition import PCA, FactorAnalysis

from latent_core import InputError
from latent_lab.table import analysis, evidence, results
from latent_lab.table.matrix import parallel_analysis_of_matrix, pca_of_matrix
from latent_lab.table.settings import default_k
from latent_lab.table.suggestion import suggest_k
from tests.support.tables import analysed, survey

ITEMS = list("abcdef")


@pytest.mark.parametrize("standardise", [True, False])
def test_pca_agrees_with_scikit_learn(standardise):
    x = survey()[ITEMS]
    _, found = analysed(x, standardise=standardise)
    z = x / x.std() if standardise else x
    peer = PCA(2).fit(z)
    rebuilt = peer.inverse_transform(peer.transform(z))
    assert np.allclose(found.scores(found.rows), peer.transform(z))
    assert np.allclose(found.fit.explained, rebuilt.var(axis=0) / z.var(ddof=0))


def test_icas_loadings_regress_the_standardised_columns_on_the_sources():
    x = survey()[ITEMS]
    _, found = analysed(x, "ICA")
    slopes, errors, *_ = np.linalg.lstsq(found.scores(found.rows), (x - x.mean()) / x.std(ddof=0))
    assert np.allclose(found.fit.loadings, slopes.T)
    assert np.allclose(found.fit.explained, 1 - errors / len(x))


def test_scaled_loadings_are_correlations_with_the_scores():
    x = survey()[ITEMS]
    _, found = analysed(x, unit_vectors=False)
    correlations = np.corrcoef(x.T, found.scores(found.rows).T)[:6, 6:]
    assert np.allclose(found.fit.loadings, correlations, atol=1e-6)


def test_communalities_agree_with_scikit_learn():
    x = survey()[ITEMS]
    peer = FactorAnalysis(2, tol=1e-9, svd_method="lapack").fit(x / x.std(ddof=0))
    found = analysed(x, "FA", rotation="oblimin")[1].fit
    assert np.allclose(found.explained, 1 - peer.noise_variance_, atol=1e-3)
    assert found.shares.sum() == pytest.approx(found.explained.mean())


@pytest.mark.parametrize("model", ["PCA", "PPCA", "FA", "ICA"])
def test_a_corrupted_cell_makes_its_row_the_worst(model):
    frame = survey(missing=0.01)
    frame.loc[40, "c"] += 20
    worst = evidence.worst_rows(analysed(frame, model)[1])
    assert (worst.rows[0], worst.columns[0]) == (40, 2)


def test_ica_names_an_outlier_by_its_row_in_the_file():
    frame = survey(400)
    frame.loc[:9, "a"] = np.nan
    frame.loc[40, ITEMS] = [5000, -3000, 800, 9000, -7000, 100]
    notes = analysed(frame, "ICA", complete_only=True)[1].notes
    assert any(note.startswith("Rows far from all the others: 42.") for note in notes)


def test_a_matrix_gives_what_its_rows_give():
    x = survey()[ITEMS]
    pca = pca_of_matrix(x.cov().to_numpy(), 2, standardize=False)
    assert np.allclose(pca.components, PCA(2).fit(x).components_)
    of_rows = suggest_k(analysed(x)[1].data, None)
    of_matrix = parallel_analysis_of_matrix(x.cov().to_numpy(), len(x))
    assert of_matrix.k == of_rows.k == 2
    assert np.allclose(of_matrix.thresholds, of_rows.thresholds)
    with pytest.raises(InputError, match="negative eigenvalue"):
        pca_of_matrix(
            np.array([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]), 2, standardize=True
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("truth", ["FA", "ICA"])
def test_the_model_that_made_the_data_wins_the_comparison(truth, seed):
    rng = np.random.default_rng(seed)
    z = rng.standard_normal((500, 2)) if truth == "FA" else rng.exponential(size=(500, 2)) ** 2
    noise = np.geomspace(0.2, 2, 6) if truth == "FA" else 0.3
    frame = survey(500)
    frame[ITEMS] = z @ rng.standard_normal((2, 6)) + noise * rng.standard_normal((500, 6))
    found = evidence.compare_models(analysed(frame)[1].data, 2, standardise=False)
    assert found.models[found.log_likelihoods.argmax()] == truth
    if truth == "FA":
        x = frame[ITEMS].to_numpy()
        in_sample = norm.logpdf(x, x.mean(axis=0), x.std(axis=0)).sum(axis=1).mean()
        assert in_sample - 0.1 < found.log_likelihoods[0] < in_sample


def test_filled_cells_and_so_the_first_components_do_not_change_with_k():
    frame = survey(missing=0.1)
    two, five = (analysed(frame, k=k)[1] for k in (2, 5))
    assert np.allclose(two.scores(two.rows), five.scores(five.rows)[:, :2])


def test_a_fit_that_would_take_minutes_is_refused_with_a_k_that_works(monkeypatch):
    frame = survey(missing=0.1)
    monkeypatch.setattr(analysis, "MOST_EM_WORK", frame.isna().any(axis=1).sum() * 6 * 2**2)
    with pytest.raises(InputError, match="Choose k = 2 or less, or use complete rows only"):
        analysed(frame, "FA", 3)
    for model, k, only in [("FA", 2, False), ("FA", 3, True), ("PCA", 5, False)]:
        assert len(analysed(frame, model, k, complete_only=only)[1].names) == k


def test_default_k_draws_a_plane_and_keeps_fa_identified():
    assert [default_k(0, 4, "PCA"), default_k(2, 4, "FA"), default_k(3, 9, "FA")] == [2, 1, 3]


def test_results_are_computed_once_and_bounded():
    kept, computed = results.Results(), []

    def get(key, size=1):
        return kept.get(
            key, lambda progress: computed.append(key) or np.zeros(size), "", slow=False
        )

    for key in [0, 0, *range(1, results.MOST_RESULTS + 1), 0]:
        get(key)
    assert computed.count(0) == 2
    for key in "abcdea":
        get(key, results.MOST_BYTES // 8)
    assert computed.count("a") == 2


def test_held_out_evidence_on_a_very_wide_table_says_that_it_was_thinned(monkeypatch):
    monkeypatch.setattr(evidence, "MOST_COLUMNS_WITH_GAPS", 4)
    found = analysed(survey(60, missing=0.3), "PPCA")[1]
    for notes in (
        evidence.validate_k(found).notes,
        evidence.compare_models(found.data, 1, True).notes,
    ):
        assert "a random 4 of the 6 columns" in notes[0]


def test_a_comparison_gives_up_its_turn_in_time(monkeypatch):
    monkeypatch.setattr(evidence, "MOST_SECONDS", -1)
    with pytest.raises(InputError, match="Choose a smaller k"):
        evidence.compare_models(analysed(survey())[1].data, 2, True)
