import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats
from scipy.optimize import approx_fprime
from sklearn.decomposition import PCA, FastICA

from latent_core import InputError
from latent_core.ica import fit_ica, solver
from latent_core.ica.climb import relative_gradient
from latent_core.ica.densities import fit_densities
from latent_core.ica.whitening import fit_whitening
from latent_core.scores import amari_error, match_sources, sir_db
from latent_core.sources import draw, mix, random_mixing
from latent_lab.datasets import penguins
from latent_lab.paths import ASSETS

MIXED = ["uniform", "laplace", "skewed"]
A = random_mixing(3)
S = draw(MIXED, 3000)
X = mix(S, A)
X.flags.writeable = False  # so that any test would notice a fit that modifies its input

quick = settings(max_examples=30, derandomize=True, deadline=None)


def error(model, mixing=A):
    return amari_error(model.unmixing @ mixing)


def noted(model, words):
    return any(words in note for note in model.notes)


def assert_contract(model, x):
    y = model.transform(x)
    assert_allclose(y.mean(axis=0), 0, atol=1e-6)
    assert_allclose(y.var(axis=0), 1, rtol=1e-4)
    assert_allclose(y @ model.mixing.T + model.mean, x, atol=1e-6 * np.abs(x).max())


@pytest.mark.parametrize(
    ("kinds", "n"),
    [
        (["laplace"] * 3, 3000),
        (["uniform"] * 3, 3000),
        (["skewed"] * 3, 3000),
        ([*MIXED, "gaussian"], 3000),
        (MIXED, 12_000),
        (MIXED, 60_000),
        (["uniform", "laplace"] * 16, 25_000),
    ],
)
def test_recovers_sources_at_least_as_well_as_fastica(kinds, n):
    ours, theirs = [], []
    for seed in range(4):
        a = random_mixing(len(kinds), seed=seed)
        x = mix(draw(kinds, n, seed=seed), a)
        model = fit_ica(x, seed=seed)
        assert (model.converged, model.identifiable, model.notes) == (True, True, ())
        assert_contract(model, x)
        ours.append(error(model, a))
        theirs.append(amari_error(FastICA(random_state=0).fit(x).components_ @ a))
    assert max(ours) < 1.5 / np.sqrt(n)
    assert np.mean(ours) < np.mean(theirs)


@pytest.mark.parametrize(
    "shape",
    [
        lambda rng, size: rng.integers(2, size=size),
        lambda rng, size: rng.standard_cauchy(size),
        lambda rng, size: rng.lognormal(size=size),
        lambda rng, size: (rng.random(size) < 0.21) + rng.normal(0, 0.15, size),
        lambda rng, size: (rng.random(size) < 0.004) + rng.normal(0, 0.01, size),
        lambda rng, size: (rng.random(size) < 0.05) * rng.normal(size=size),
    ],
    ids=["binary", "Cauchy", "lognormal", "skewed without kurtosis", "spikes", "sparse"],
)
def test_unusual_sources(shape):
    s = shape(np.random.default_rng(0), (3000, 3))
    model = fit_ica(mix(s, A))
    assert sir_db(model.unmixing @ A, s.var(axis=0)).min() > 30
    assert model.identifiable
    assert_contract(model, mix(s, A))


@pytest.mark.parametrize("n", [12_000, 24_000])
def test_a_sample_with_only_a_few_spikes_does_not_mislead_the_search(n):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        spikes = (rng.random((n, 3)) < 0.004) + rng.normal(0, 0.01, (n, 3))
        assert error(fit_ica(spikes, seed=seed), np.eye(3)) < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_three_voices_come_back_above_30_db(seed):
    names = ("english", "italian", "russian")
    voices = np.column_stack([soundfile.read(ASSETS / "audio" / f"{v}.flac")[0] for v in names])
    a = random_mixing(3, seed=seed, condition=2 + 20 * seed)
    model = fit_ica(mix(voices, a), seed=seed)
    assert sir_db(model.unmixing @ a, voices.var(axis=0)).min() >= 30
    assert (model.converged, model.identifiable, model.notes) == (True, True, ())


def test_periodic_sources_are_identifiable_despite_their_autocorrelation():
    t = np.linspace(0, 8, 2000)
    waves = np.column_stack([np.sin(2 * t), signal.square(3 * t), signal.sawtooth(2 * np.pi * t)])
    tones = np.sin(np.arange(48_000)[:, None] * [0.17, 0.2, 0.49])
    for s in (waves, tones):
        model = fit_ica(mix(s, A))
        assert model.identifiable
        assert error(model) < 0.05


@pytest.mark.parametrize(("n", "autocorrelation"), [(800, 0.0), (4000, 0.9)])
@pytest.mark.parametrize("gaussians", range(4))
def test_identifiable_is_right_in_95_percent_of_trials(gaussians, n, autocorrelation):
    kinds = ["gaussian"] * gaussians + [*MIXED, "laplace"][gaussians:]
    trials = (draw(kinds, n, seed=seed, autocorrelation=autocorrelation) for seed in range(100))
    verdicts = [fit_ica(mix(s, random_mixing(4))).identifiable for s in trials]
    assert verdicts.count(gaussians < 2) >= 95


@pytest.mark.parametrize("k", [2, 3, 4])
def test_penguins_get_one_verdict_however_they_are_sorted(k):
    x, species = penguins().values, penguins().groups
    shuffled = fit_ica(np.random.default_rng(0).permutation(x), k)
    assert shuffled.identifiable
    by_column = [np.argsort(-column) for column in x.T]
    by_both = [np.lexsort((column, species)) for column in x.T]
    for order in (np.arange(len(x)), *by_column, *by_both):
        assert fit_ica(x[order], k).gaussian_sources == shuffled.gaussian_sources


@pytest.mark.parametrize(("n", "groups"), [(150, 3), (400, 1), (400, 2), (3000, 10)])
@pytest.mark.parametrize("by_column", [False, True])
def test_a_sorted_table_gets_the_verdict_of_its_shuffled_self(n, groups, by_column):
    agreed = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        centres = rng.normal(0, 3, (groups, 2))
        x = rng.normal(size=(n, 2)) + centres[np.sort(rng.integers(groups, size=n))]
        x = x[np.argsort(x[:, 0])] if by_column else x
        agreed += fit_ica(x).identifiable == fit_ica(rng.permutation(x)).identifiable
    assert agreed >= 38


def slow_noise(n, seed, autocorrelation):
    return draw(["gaussian"] * 2, n, seed=seed, autocorrelation=autocorrelation)


def drift_in_hiss(n, seed, hiss):
    return slow_noise(n, seed, 0.995) + hiss * slow_noise(n, seed + 100, 0)


@pytest.mark.parametrize(
    "recording",
    [
        lambda n, seed: slow_noise(n, seed, 0.9),
        lambda n, seed: slow_noise(n, seed, 0.99),
        lambda n, seed: signal.lfilter(*signal.butter(4, 0.05), slow_noise(2 * n, seed, 0).T).T[n:],
        lambda n, seed: drift_in_hiss(n, seed, 0.3),
        lambda n, seed: np.column_stack([np.arange(n), drift_in_hiss(n, seed, 0.7)]),
        lambda n, seed: np.column_stack([np.arange(n) > n / 3, slow_noise(n, seed, 0.95)]),
    ],
    ids=["AR(0.9)", "AR(0.99)", "low-passed", "drift in hiss", "with a clock", "with a switch"],
)
@pytest.mark.parametrize("n", [400, 2000])
def test_slow_gaussian_noise_does_not_pass_for_a_sorted_table(recording, n):
    assert sum(fit_ica(recording(n, seed)).identifiable for seed in range(40)) <= 2


def test_a_column_of_row_numbers_is_a_flat_source():
    x = np.column_stack([np.arange(500), draw(["gaussian", "laplace"], 500)])
    assert fit_ica(x).identifiable


def test_a_note_says_when_the_verdict_rests_on_the_order_of_the_rows():
    x = slow_noise(1000, 0, 0.99)
    assert fit_ica(np.random.default_rng(0).permutation(x)).identifiable
    assert noted(fit_ica(x), "order of the rows")
    assert not noted(fit_ica(slow_noise(1000, 0, 0)), "order of the rows")


def test_the_gaussian_sources_are_named_and_the_other_is_still_recovered():
    s = draw(["gaussian", "laplace", "gaussian"], 30_000)
    model = fit_ica(mix(s, A))
    match = match_sources(model.transform(mix(s, A)), s)
    assert set(model.gaussian_sources) == set(match.order[[0, 2]])
    assert match.correlations[1] > 0.999
    assert noted(model, "cannot be told from Gaussian")


def test_pure_noise_converges_to_something_invertible():
    for seed in range(40):
        x = draw(["gaussian"] * 3, 2000, seed=seed)
        model = fit_ica(x)
        assert model.converged
        assert np.linalg.cond(model.unmixing) < 2


def test_a_run_cut_short_is_not_called_converged(monkeypatch):
    monkeypatch.setattr(solver, "_pass_budget", lambda n, k: 1)
    monkeypatch.setattr(solver, "search", lambda z, start: (np.linalg.qr(start).Q, np.zeros(3)))
    model = fit_ica(X)
    assert not model.converged
    assert noted(model, "did not converge")


def test_the_climb_s_gradient_is_the_numeric_one():
    z = fit_whitening(X, 3).apply(X)
    densities, b = fit_densities(z[:3]), random_mixing(3, seed=1)

    def loss(step):
        moved = b + step.reshape(3, 3) @ b
        y = z[:3].T @ moved.T
        bent = np.log(np.cosh(densities.sharpness * (y - densities.centre))) / densities.sharpness
        energy = densities.slope * y**2 / 2 + densities.offset * y + densities.bend * bent
        return energy.sum(axis=1).mean() - np.linalg.slogdet(moved).logabsdet

    assert_allclose(
        relative_gradient(z, b, densities).ravel(), approx_fprime(np.zeros(9), loss), atol=1e-4
    )


@quick
@given(
    exponents=arrays(int, 3, elements=st.integers(-12, 12)),
    offset=st.floats(-1e8, 1e8),
    seed=st.integers(0, 1000),
)
def test_units_offsets_order_and_seed_leave_the_sources_alone(exponents, offset, seed):
    rng = np.random.default_rng(seed)
    changed = ((X + offset) * 10.0**exponents)[:, rng.permutation(3)]
    model = fit_ica(rng.permutation(changed), seed=seed)
    assert_allclose(model.transform(changed), fit_ica(X).transform(X), atol=5e-3)


@pytest.mark.parametrize("offset", [0, 10, 1e3, 1e6])
@pytest.mark.parametrize("condition", [1, 100, 1e4])
@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_whitening_uses_single_precision_only_where_it_is_harmless(offset, condition, unit):
    x = (mix(S, random_mixing(3, condition=condition)) + offset) * unit
    whitening = fit_whitening(x, 3)
    assert_allclose(whitening.apply(x)[:3].T, (x - x.mean(axis=0)) @ whitening.forward.T, atol=1e-4)


def test_the_same_input_gives_the_same_output():
    x = mix(draw(MIXED, 30_000), A)
    assert_array_equal(fit_ica(x).unmixing, fit_ica(x).unmixing)


def test_constant_and_dependent_columns_reduce_the_rank():
    table = pd.DataFrame(X, columns=list("abc")).assign(total=X[:, 0] + X[:, 1], year=2020.1)
    for k in (None, 5):
        model = fit_ica(table, k)
        assert model.unmixing.shape == (3, 5)
        assert noted(model, "“year”")
        assert noted(model, "rank 3")
        assert np.abs(model.unmixing).max() < 10
        assert_contract(model, table.to_numpy())


@pytest.mark.parametrize(("n", "d"), [(2000, 12), (300, 2000)])
@pytest.mark.parametrize("decades", [0, 9])
def test_a_few_sources_in_many_noisy_columns_of_any_units(n, d, decades):
    rng = np.random.default_rng(0)
    x = mix(S[:n], rng.normal(size=(d, 3))) + rng.normal(0, 0.05, (n, d))
    x *= np.logspace(0, decades, d)
    model = fit_ica(x, 3)
    assert match_sources(model.transform(x), S[:n]).correlations.min() > 0.98
    assert noted(model, "standardised") or not decades


@pytest.mark.parametrize("width", [1.5, 3])
def test_spatial_maps(width):
    rng = np.random.default_rng(0)
    pixels = np.mgrid[:40, :40].reshape(2, -1).T
    centres = np.array([[8, 8], [30, 10], [20, 20], [10, 32]])
    maps = np.exp(-((pixels[:, None] - centres) ** 2).sum(axis=2) / (2 * width**2))
    scan = mix(maps, rng.normal(size=(80, 4))) + rng.normal(0, 0.05, (1600, 80))
    model = fit_ica(scan, 4)
    assert match_sources(model.transform(scan), maps).correlations.min() > 0.99
    assert model.identifiable


@pytest.mark.parametrize("size", [30, 1e3, 1e9])
@pytest.mark.parametrize("count", [1, 30, 150])
def test_wild_rows_are_named_and_do_not_capture_a_source(size, count):
    x = X.copy()
    x[10 : 10 + count] = size * np.random.default_rng(0).choice([-1, 1], (count, 3))
    model = fit_ica(x)
    assert error(model) < 0.015
    assert noted(model, "others: 11")
    assert_contract(model, x)


def test_digital_silence_neither_misleads_the_fit_nor_passes_for_evidence():
    flat, gaussian = (
        np.vstack([np.zeros((9000, 3)), mix(draw([kind] * 3, 3000), A)])
        for kind in ("uniform", "gaussian")
    )
    model = fit_ica(flat)
    assert error(model) < 0.02
    assert noted(model, "9000 rows of digital silence")
    assert_contract(model, flat)
    assert not fit_ica(gaussian).identifiable


def test_ratings_and_few_rows_are_noted():
    assert noted(fit_ica(np.clip(np.round(2 * X + 3), 1, 5)), "few different values")
    assert noted(fit_ica(X[:20]), "20 rows are few")


@settings(quick, max_examples=200)
@given(
    arrays(
        float,
        st.tuples(st.integers(8, 60), st.integers(1, 12)),
        elements=st.sampled_from([0, 1, 2, -1e9, 1e-9]) | st.floats(-100, 100),
    )
)
def test_any_table_gives_a_finite_result_or_an_input_error(x):
    try:
        model = fit_ica(x)
    except InputError:
        return
    assert_allclose(model.transform(x).var(axis=0), 1, rtol=1e-3)
    assert np.isfinite(model.mixing).all()
    assert np.isfinite(model.row_log_likelihoods(x)).all()


@pytest.mark.parametrize(
    ("x", "k", "cause"),
    [
        (X[:5], None, "Too few rows"),
        (X, 4, "only 3 columns"),
        (X, 0, "impossible"),
        (X, 1.5, "whole number"),
        (np.vstack([X, [0, np.inf, 0]]), None, "infinite"),
        (np.vstack([X, [0, np.nan, 0]]), None, "missing"),
        (np.full((20, 3), 0.1), None, "constant"),
        (X.reshape(30, 300), None, "30 rows cannot"),
        (np.eye(300), None, "at most 256"),
    ],
)
def test_unusable_input_names_its_cause(x, k, cause):
    with pytest.raises(InputError, match=cause):
        fit_ica(x, k)


@pytest.mark.parametrize("k", [1, 2])
def test_the_density_integrates_to_one(k):
    model = fit_ica(mix(S[:, ::2], [[1, 0.5], [0.3, 0.8]]), k)
    grid, step = np.linspace(-12, 12, 481, retstep=True)
    points = np.dstack(np.meshgrid(grid, grid)).reshape(-1, 2)
    assert np.exp(model.row_log_likelihoods(points)).sum() * step**2 == pytest.approx(1, abs=3e-3)


def test_held_out_likelihood_lies_between_the_gaussian_s_and_the_truth():
    new = mix(draw(MIXED, 20_000, seed=1), A)
    gaussian = stats.multivariate_normal(cov=A @ A.T).logpdf(new).mean()
    entropies = np.log(12**0.5) + (1 + np.log(2**0.5)) + 1
    truth = -entropies - np.linalg.slogdet(A).logabsdet
    assert gaussian + 0.5 < fit_ica(X).row_log_likelihoods(new).mean() < truth


def test_on_gaussian_data_the_likelihood_is_probabilistic_pca_s():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8000, 2)) @ rng.normal(size=(2, 6)) + rng.normal(size=(8000, 6))
    expected = PCA(2).fit(x[:4000]).score(x[4000:])
    held_out = fit_ica(x[:4000], 2).row_log_likelihoods(x[4000:])
    assert held_out.mean() == pytest.approx(expected, abs=0.01)


def test_a_frame_with_its_columns_in_another_order_is_refused():
    frame = pd.DataFrame(np.random.default_rng(0).laplace(size=(300, 3)), columns=list("abc"))
    with pytest.raises(InputError, match="Column 2 is “c”"):
        fit_ica(frame).transform(frame[list("acb")])
