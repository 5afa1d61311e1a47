"""Add delay and echo, and hear plain ICA fail where IVA does not."""

from functools import partial

from latent_core.room import direct_paths, record
from latent_core.separation.iva import learn_unmixing, shared_variances
from latent_core.textbook.iva import auxiva_update
from latent_lab.audio.floor_plan import WALLS, Hearing, Layout, hear, plan
from latent_lab.audio.tracks import in_decibels
from latent_lab.stage import Column, Controls, Readout, Row, Scene, Sounds
from latent_lab.theme import SOURCES, Role
from latent_lab.visitor import belongings
from latent_lab.work import shared

CODE = (record, auxiva_update, shared_variances, learn_unmixing)
TALKERS, MICROPHONES = ((1.8, 3.1), (4.2, 2.9)), ((2.65, 1.7), (3.3, 1.7))
ECHO_TIMES = (None, 0.0, 0.15, 0.2, 0.3, 0.4, 0.6)
ROOMS = ("no delay", "delay only", *(f"{seconds:g} s of echo" for seconds in ECHO_TIMES[2:]))
LOW, HIGH = (0.1, 0.1), (WALLS.width - 0.1, WALLS.depth - 0.1)
LET_GO = (
    "Let go to hear the room as it is now. Until then, the sounds and scores are the last ones."
)
GOOD_DB = 6  # a voice with four times the power of everything else

hear_as_moved = shared(4, slow=True)(hear)


@shared(1)
def rooms_as_opened() -> dict[float | None, Hearing]:
    """All at once, so that the slider has nothing to wait for."""
    return {rt60: hear(Layout(TALKERS, MICROPHONES, rt60)) for rt60 in ECHO_TIMES}


def draw(ui: Controls) -> Scene:
    rt60 = ECHO_TIMES[int(ui.slider("room", "The room", range(len(ROOMS)), 3, text=ROOMS))]
    handle = partial(ui.handle, low=LOW, high=HIGH)
    dragged = [
        handle(f"talker{k}", f"Talker {k}", at, role=SOURCES[k - 1], label=f"Talker {k}")
        for k, at in enumerate(TALKERS, start=1)
    ] + [
        handle(f"mic{m}", f"Microphone {m}", at, role="ink")
        for m, at in enumerate(MICROPHONES, start=1)
    ]
    ui.button(
        "Give each a microphone", talker1=None, talker2=None, mic1=(1.9, 2.6), mic2=(4.1, 2.4)
    )
    places = tuple(tuple(at) for at, _ in dragged)
    layout = Layout(places[:2], places[2:], rt60)
    waiting = False
    if places == TALKERS + MICROPHONES:
        hearing = rooms_as_opened()[rt60]
    elif "hearing" in belongings() and ui.dragging:
        # The plan follows the hand; the slow sound waits for it to let go.
        hearing, waiting = belongings()["hearing"], True
    else:
        hearing = hear_as_moved(layout)
    belongings()["hearing"] = hearing

    tracks, scores = hearing.tracks, hearing.scores
    results = [
        Sounds(tracks["ICA"], title="Plain ICA: one matrix"),
        Sounds(tracks["IVA"], title="IVA: one for each frequency"),
    ]
    room = Column([plan(layout, [handle for _, handle in dragged]), hearing.clap])
    players = Column([Sounds(tracks["Microphone"]), Row(results, weight=2.3)], weight=1.2)
    roles: dict[str, Role] = {"Microphone": "data", "ICA": "residual", "IVA": "model"}
    return Scene(
        Row([room, players]),
        caption=LET_GO if waiting else caption(rt60, scores["ICA"], scores["IVA"]),
        formula=[equation(layout, m) for m in range(2)],
        readouts=[
            Readout(f"{name} score", in_decibels(score), roles[name], min(max(score / 30, 0), 1))
            for name, score in scores.items()
        ],
    )


def caption(rt60: float | None, ica: float, iva: float) -> str:
    if rt60 is None:
        cause = "Sound takes no time to travel, so x = As holds exactly."
    elif rt60 == 0:
        cause = "Each voice reaches each microphone once, after its own delay."
    else:
        cause = "Each voice arrives again and again, off the walls."
    verdict = {
        (True, True): "Both methods bring out the voices.",
        (True, False): "Plain ICA brings out the voices, and IVA does worse.",
        (False, True): "One matrix cannot unmix them, but one for each frequency can.",
        (False, False): "Here even IVA leaves the voices partly mixed.",
    }
    return f"{cause} {verdict[ica >= GOOD_DB, iva >= GOOD_DB]}"


def equation(layout: Layout, m: int) -> str:
    gains, delays = direct_paths(*layout.places)
    terms = []
    for k in range(2):
        colour = rf"\{SOURCES[k]}"
        delay = "" if layout.rt60 is None else rf"-{1000 * delays[m, k]:.1f}\,\text{{ms}}"
        terms.append(rf"{colour}{{{gains[m, k]:.2f}\,s_{k + 1}(t{delay})}}")
    return f"x_{m + 1}(t)={'+'.join(terms)}" + (r"+\text{echoes}" if layout.rt60 else "")
