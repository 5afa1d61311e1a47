import numpy as np
import pytest

from latent_core import InputError
from latent_core.room import SPEED_OF_SOUND
from tests.support.pages import show

NO_DELAY, DELAY_ONLY, SHORT_ECHO, LONG_ECHO = 0, 1, 3, 6


def scores(page):
    return [page.number(f"{name} score") for name in ("Microphone", "ICA", "IVA")]


def shifted(seed):
    """The opening layout, with everyone somewhere else nearby."""
    rng, page = np.random.default_rng(seed), show("ica-real-room")
    talkers = page.handles("talker") + rng.uniform(-0.5, 0.5, (2, 2))
    microphones = page.handles("mic") + rng.uniform(-0.15, 0.15, (2, 2))
    names = ("talker1", "talker2", "mic1", "mic2")
    return dict(zip(names, [*talkers, *microphones], strict=True))


def test_it_opens_with_ica_failing_and_iva_working():
    page = show("ica-real-room")
    microphone, ica, iva = scores(page)
    assert ica < microphone + 3
    assert iva > microphone + 10
    assert "One matrix cannot" in page.scene.caption


@pytest.mark.parametrize("seed", range(4))
def test_delay_alone_breaks_plain_ica_and_iva_recovers_the_voices(seed):
    at_once, delayed, echoing = (
        scores(show("ica-real-room", room=room, **shifted(seed)))
        for room in (NO_DELAY, DELAY_ONLY, SHORT_ECHO)
    )
    assert at_once[1] > max(30, at_once[2])
    assert max(delayed[1], echoing[1]) < 6
    assert delayed[2] > 20
    assert echoing[2] > 9


def test_iva_fades_as_the_echo_grows():
    iva = [scores(show("ica-real-room", room=room))[2] for room in range(DELAY_ONLY, LONG_ECHO + 1)]
    assert iva == sorted(iva, reverse=True)
    assert iva[-1] < iva[0] - 15


def test_a_microphone_each_helps_plain_ica():
    page = show("ica-real-room")
    assert scores(show("ica-real-room", **page.sets("Give each a microphone")))[1] > 6


def test_the_players_hold_the_voices_that_their_colours_promise():
    clean, echoing = show("ica-real-room", room=NO_DELAY), show("ica-real-room")
    truth = [clean.find(f"ICA {k}").wave for k in (1, 2)]
    for k in range(2):
        fits = [np.corrcoef(echoing.find(f"IVA {k + 1}").wave, wave)[0, 1] for wave in truth]
        assert fits[k] > 0.7 > 0.3 > fits[1 - k]


def test_the_clap_and_the_formula_give_the_time_of_flight():
    page = show("ica-real-room", room=DELAY_ONLY, talker1=(1, 1), mic1=(4, 1))
    clap, flight = page.find("clap").end, 3000 / SPEED_OF_SOUND
    assert clap[clap[:, 1].argmax(), 0] == pytest.approx(flight, abs=0.1)
    assert rf"0.33\,s_1(t-{flight:.1f}" in page.scene.formula[0]


def test_two_microphones_in_one_place_are_explained():
    with pytest.raises(InputError, match="same blend"):
        show("ica-real-room", mic1=(3, 2), mic2=(3, 2))
