import numpy as np
import pytest

from latent_core import InputError
from latent_core.scores import amari_error
from latent_lab.clips import RATE, load_clips
from tests.support.pages import show
from tests.support.visitors import bring_tones

VOICES = {"s1": "english", "s2": "russian", "s3": "italian"}
PARTIES = [{"s3": "none"}, {}, VOICES, {"s1": "tabla", "s4": "cards"}]


def party(**state):
    return show("cocktail-party", **state)


def matrix(page, title):
    return page.find(title).marks[0].values


def heard(page, column):
    return np.column_stack([track.mixed().samples for track in page.find(column).tracks])


def sir_by_regression(outputs, sources):
    """From the samples that the browser would play, without the page's own scores."""
    powers = (np.linalg.lstsq(sources, outputs)[0].T * sources.std(axis=0)) ** 2
    return 10 * np.log10(powers.max(axis=1) / (powers.sum(axis=1) - powers.max(axis=1)))


@pytest.mark.parametrize("sounds", PARTIES)
@pytest.mark.parametrize("seed", range(3))
def test_ica_separates_wherever_people_stand_and_pca_does_not(sounds, seed):
    k = len(matrix(party(**sounds), "A"))
    rng = np.random.default_rng(seed)
    places = {f"{kind}{j + 1}": rng.uniform(0.5, 4.3, 2) for kind in "pm" for j in range(k)}
    ica, pca = (party(method=method, **sounds, **places) for method in ("ica", "pca"))
    assert amari_error(matrix(ica, "BA")) < 0.02
    assert ica.number("after ICA") >= 30
    assert ica.number("after ICA") > ica.number("after PCA") + 15
    assert amari_error(matrix(pca, "BA")) > 5 * amari_error(matrix(ica, "BA"))
    np.testing.assert_allclose(matrix(pca, "BA") @ matrix(pca, "BA").T, np.eye(k), atol=0.05)


def test_three_voices_are_heard_30_db_clear_as_the_page_says():
    page, sources = party(**VOICES), load_clips(VOICES.values())
    sir = sir_by_regression(heard(page, "ICA’s y = Bx"), sources)
    assert sir.min() >= 30
    assert page.number("after ICA") == pytest.approx(sir.mean(), abs=1)
    assert sir_by_regression(heard(page, "Mixtures x = As"), sources).max() < 6
    blends = heard(party(method="pca", **VOICES), "PCA’s y = Bx")
    assert sir_by_regression(blends, sources).max() < 10
    gain = page.number("after ICA") - page.number("SIR at the microphones")
    assert f"gain of {gain:.0f} dB" in page.scene.caption


def test_every_track_has_a_wave_and_a_spectrogram():
    page = party(s4="tabla")
    columns = ("Sources s", "Mixtures x = As", "ICA’s y = Bx")
    tracks = [track for column in columns for track in page.find(column).tracks]
    assert len({track.title for track in tracks}) == 12
    assert all(track.wave.max() == track.spectrogram.max() == 255 for track in tracks)


def test_outputs_hold_their_order_and_sign_during_a_drag():
    first, *rest = (matrix(party(p1=(x, 3)), "BA") for x in np.linspace(0.5, 5.5, 8))
    np.testing.assert_allclose(rest, [first] * len(rest), atol=0.02)


def test_a_typed_matrix_is_the_one_that_is_heard():
    page = party(s3="none", typed=1, A=[[1, -0.5], [0.2, 0.8]])
    gains = page.find("x₁").gains * load_clips(["english", "italian"]).std(axis=0)
    assert gains[1] / gains[0] == pytest.approx(-0.5, rel=0.05)
    assert page.number("after ICA") >= 30


def test_a_singular_matrix_is_explained_and_the_room_stays():
    page = party(**party().sets("Put x₂ on top of x₁"))
    assert "singular: its rank is 2" in page.scene.caption
    assert page.readout("after ICA") == "–"
    assert len(page.handles("m")) == 3
    assert np.linalg.matrix_rank(matrix(page, "BA")) == 2
    assert "rank is 0" in party(typed=1, A=np.zeros(9)).scene.caption
    assert "rank is 1" in party(s3="none", typed=1, A=[1, 1, 0, 1e-200]).scene.caption
    assert "nearly singular" in party(m2=(2.21, 2.9)).scene.caption


def test_own_sounds_join_and_their_names_stay_out_of_the_link(monkeypatch):
    bring_tones(monkeypatch, "secret.wav", "other.wav")
    page = party(s1="own2", s3="music")
    titles = [track.title for track in page.find("Sources s").tracks]
    assert titles == ["s₁ other.wav", "s₂ secret.wav", "s₃ Music"]
    assert page.find("y₁").sounds[0].rate == RATE
    assert page.number("after ICA") >= 30
    assert "wav" not in str([page.controls.state, page.controls.names])


def test_one_own_sound_gets_a_bundled_partner(monkeypatch):
    bring_tones(monkeypatch, "me.wav")
    assert [t.title for t in party().find("Sources s").tracks] == ["s₁ me.wav", "s₂ English"]


def test_two_hisses_are_not_called_separated(monkeypatch):
    own = bring_tones(monkeypatch, "tone.wav", "hiss.wav", "more hiss.wav")
    own.samples[:, 1:] = np.random.default_rng(0).normal(0, 0.1, (len(own.samples), 2))
    page = party()
    outputs, sounds = heard(page, "ICA’s y = Bx"), heard(page, "Sources s")
    assert sir_by_regression(outputs, sounds).min() < 15
    assert "stay mixed" in page.scene.caption


def test_a_copy_of_another_sound_is_refused(monkeypatch):
    own = bring_tones(monkeypatch, "a.wav", "b.wav")
    own.samples[:, 1] = -0.5 * own.samples[:, 0]
    with pytest.raises(InputError, match="a copy of the others"):
        party()
