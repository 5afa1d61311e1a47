import numpy as np
import pandas as pd
import pytest

from latent_core.io import read_table
from latent_lab.table.background import (
    background_columns,
    default_colour,
    stray_answers,
    worded_answers,
)
from latent_lab.table.workspace import SAMPLES, open_sample
from tests.support.tables import as_csv, survey


def read(frame):
    return read_table(as_csv(frame), "survey.csv")


def ratings(rng, n=120):
    frame = pd.DataFrame(rng.integers(1, 6, (n, 12))).add_prefix("I like my group, part ")
    return frame.mask(rng.random(frame.shape) < 0.03)


def test_coded_groups_and_age_beside_items_are_background():
    frame = survey()[list("abcdef")]
    frame = frame.assign(sex=np.resize([1, 2], 150), ageyr=np.resize([11, 13, 12], 150))
    assert (background_columns(read(frame)), default_colour(read(frame))) == (["sex"], "sex")
    battery = frame.rename(columns={name: f"x{j}" for j, name in enumerate("abcdef")})
    assert background_columns(read(battery)) == ["sex", "ageyr"]


@pytest.mark.parametrize("seed", range(3))
def test_only_a_questionnaires_ratings_are_fitted(seed):
    rng = np.random.default_rng(seed)
    items = ratings(rng)
    items.iloc[5, 0] = 3.4
    items["on a longer scale"] = rng.integers(1, 8, 120)
    beside = {
        "Progress": 100,
        "Duration (in seconds)": rng.integers(100, 900, 120),
        "How old are you?": rng.integers(18, 70, 120),
        "What is your gender?": rng.integers(1, 4, 120),
        "Education (1 = none)": rng.integers(1, 6, 120),
    }
    assert background_columns(read(items.assign(**beside))) == list(beside)


@pytest.mark.parametrize("seed", range(3))
def test_the_commonest_species_in_a_table_of_counts_stay(seed):
    counts = np.random.default_rng(seed).poisson(np.geomspace(0.1, 30, 24), (80, 24))
    assert background_columns(read(pd.DataFrame(counts).add_prefix("taxon "))) == []


def test_a_reference_value_beside_a_spectrum_is_background():
    frame = pd.DataFrame(np.random.default_rng(0).random((12, 100)), columns=range(400, 600, 2))
    assert background_columns(read(frame.assign(protein=frame[400] * 30))) == ["protein"]


@pytest.mark.parametrize("title", SAMPLES)
def test_the_samples_keep_their_measurements(title):
    table = open_sample(title)[1]
    assert set(background_columns(table)) <= {"year"}
    assert not worded_answers(table)


def test_answers_in_words_are_not_dropped_in_silence():
    rng = np.random.default_rng(0)
    words = dict(enumerate(["Never", "Seldom", "Sometimes", "Often", "Always"], 1))
    frame = ratings(rng).map(words.get).assign(age=rng.integers(18, 70, 120), kg=rng.random(120))
    (warning,) = worded_answers(read(frame))
    assert warning.startswith("12 columns hold answers in words")


@pytest.mark.parametrize("code", [9, 55, -9])
def test_a_code_far_off_the_scale_is_named_with_its_row(code):
    frame = ratings(np.random.default_rng(0))
    assert not stray_answers(read(frame), tuple(frame))
    frame.iloc[7, 2] = code
    (warning,) = stray_answers(read(frame), tuple(frame))
    assert f"part 2” do not, such as {code} in row 9." in warning
    assert not stray_answers(read(frame), tuple(frame)[3:])
