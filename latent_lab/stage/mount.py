"""Put a stage on a Streamlit page, and answer its requests in a fragment."""

import streamlit as st
from streamlit import runtime

from latent_lab.components import mount
from latent_lab.stage import wire
from latent_lab.stage.answer import Answer, Draw, answer
from latent_lab.stage.sound import Sound

# Link keys that belong to the whole app, not to a page's controls.
APP_KEYS = ("present", "embed", "embed_options")


@st.fragment
def show_stage(draw: Draw, key: str, *, private: bool = False) -> None:
    """A stage that answers its controls without running the rest of the page again."""
    stage(draw, key, private=private)


def stage(draw: Draw, key: str, *, private: bool = False) -> Answer:
    """Call it inside a fragment of your own when widgets must follow the stage's controls.

    A `private` stage keeps its state in the visitor's session and out of the link.
    """
    slot = st.container()  # reserved first, so that a progress bar cannot displace the stage
    key = f"stage-{key}"
    request = st.session_state.get(key, {}).get("request") or {}
    if request:
        state = {str(name): str(value) for name, value in request["state"].items()}
    elif private:
        state = st.session_state.get(f"{key}-state", {})
    else:
        state = {name: value for name, value in st.query_params.items() if name not in APP_KEYS}
    if private:
        st.session_state[f"{key}-state"] = state

    result = answer(draw, state, dragging=bool(request.get("dragging")))
    published: dict[int, str] = {}  # many tracks mix the same few sounds

    def publish(sound: Sound) -> str:
        # Streamlit's media store keeps a file in memory while a session refers to it.
        if id(sound) not in published:
            store = runtime.get_instance().media_file_mgr
            place = f"{key}.{len(published)}"
            published[id(sound)] = store.add(sound.wav, "audio/wav", place, sound.file_name)
        return published[id(sound)]

    download = result.heard(request["download"]) if request.get("download") else None
    message = {
        **result.message(),
        "serial": request.get("serial", 0),
        "private": private,
        "ignored": [] if request or private else result.controls.ignored(),
        "download": download,
    }
    with slot:
        mount("stage", key, wire.encode(message, publish), on_request_change=lambda: None)
    return result
