import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine

from latent_lab import datasets

SHAPES = {
    datasets.penguins: (342, 4),
    datasets.wine: (178, 13),
    datasets.digits: (1797, 64),
    datasets.coffee_spectra: (60, 1841),
    datasets.questionnaire: (500, 15),
}


@pytest.mark.parametrize(("load", "shape"), SHAPES.items())
def test_data_are_cached_and_read_only(load, shape):
    data = load()
    assert data is load()
    assert data.values.shape == (len(data.groups), len(data.columns)) == shape
    assert not data.values.flags.writeable
    assert not data.groups.flags.writeable
    assert set(data.groups) == set(range(len(data.group_names)))


@pytest.mark.parametrize(
    ("load", "peer"), [(datasets.wine, load_wine), (datasets.digits, load_digits)]
)
def test_data_equal_their_source(load, peer):
    np.testing.assert_allclose(load().values, peer().data, rtol=1e-6)
    np.testing.assert_array_equal(load().groups, peer().target)


def test_photographs_are_grey_levels():
    images = datasets.photographs()
    assert images.shape == (5, 300, 300)
    assert 0 <= images.min() < images.max() <= 1
    assert not images.flags.writeable


def test_questionnaire_follows_its_stated_factors():
    survey = datasets.questionnaire()
    missing = np.isnan(survey.values)
    assert 0 < missing.mean() < 0.02
    implied = survey.loadings @ survey.factor_correlations @ survey.loadings.T
    np.fill_diagonal(implied, 1)
    observed = np.corrcoef(survey.values[~missing.any(axis=1)].T)
    assert np.sqrt(np.mean((observed - implied) ** 2)) < 0.06


def test_every_file_is_credited():
    credits = (datasets.DATA / "CREDITS.md").read_text(encoding="utf-8")
    assert all(sample.file.is_file() for sample in datasets.SAMPLE_TABLES)
    assert {path.name for path in datasets.DATA.iterdir() if path.name not in credits} == {
        "CREDITS.md"
    }
