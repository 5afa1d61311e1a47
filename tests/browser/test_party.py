import numpy as np
import soundfile

from latent_core.io.audio import wav_bytes
from latent_lab.clips import RATE, load_clip
from tests.support.browser import drag, readout, settle
from tests.support.visitors import pulsing_tones

# Note what the page asks of Web Audio, and tap what reaches the loudspeaker.
LISTEN = """() => {
    window.heard = {starts: [], gains: [], tap: null};
    const {start} = AudioBufferSourceNode.prototype, {connect} = AudioNode.prototype;
    const {setTargetAtTime} = AudioParam.prototype;
    AudioBufferSourceNode.prototype.start = function (...given) {
        heard.starts.push(this.buffer.duration);
        return start.apply(this, given);
    };
    AudioParam.prototype.setTargetAtTime = function (...given) {
        heard.gains.push(given[0]);
        return setTargetAtTime.apply(this, given);
    };
    AudioNode.prototype.connect = function (target) {
        if (target instanceof AudioDestinationNode) {
            connect.call(this, (heard.tap ??= new AnalyserNode(this.context)));
        }
        return connect.call(this, target);
    };
}"""
IS_SOUNDING = """() => {
    const samples = new Float32Array(2048);
    heard.tap?.getFloatTimeDomainData(samples);
    return samples.some((sample) => Math.abs(sample) > 0.01);
}"""


def play(page, title):
    page.evaluate(LISTEN)
    page.get_by_role("button", name=f"Play {title}").click()
    page.wait_for_function(IS_SOUNDING)


def test_a_mixture_plays_on_through_a_drag_and_an_output_downloads_as_its_source(visit):
    page = visit("cocktail-party")
    play(page, "x₁")
    before = page.evaluate("heard.gains.slice(-3)")
    drag(page, page.locator("[data-handle=p2]"), -110, 30)
    assert page.evaluate("heard.gains.slice(-3)")[1] > 1.2 * before[1]
    assert page.evaluate("heard.starts") == [8, 8, 8]

    with page.expect_download() as download:
        page.get_by_role("button", name="Download y₁").click()
    assert download.value.suggested_filename == "y₁.wav"
    saved, rate = soundfile.read(download.value.path())
    assert rate == RATE
    assert np.corrcoef(saved, load_clip("italian"))[0, 1] > 0.999


def test_the_sound_follows_the_dial_without_restarting(visit):
    page = visit("ica-by-hand")
    play(page, "y₁")
    before = page.evaluate("heard.gains.slice(-2)")
    page.locator("input[data-control=angle]").fill("45")  # the stop at 90°
    page.wait_for_function(f"Math.abs(heard.gains.at(-2) - {before[0]}) > 0.1")
    page.wait_for_function(IS_SOUNDING)
    assert page.evaluate("heard.starts") == [8, 8]


def test_two_uploaded_wavs_join_the_party_and_follow_into_the_lesson_on_learning(visit):
    page = visit("cocktail-party")
    files = [
        {"name": name, "mimeType": "audio/wav", "buffer": wav_bytes(sound, 22_050)}
        for name, sound in zip(("*low*.wav", "<b>.wav"), pulsing_tones(2, 22_050).T, strict=True)
    ]
    page.locator("input[type=file]").set_input_files(files)
    page.wait_for_selector('[data-track="s₂ <b>.wav"]')
    page.locator("select[data-control=s3]").select_option("music")
    page.wait_for_selector('[data-track="s₃ Music"]')
    settle(page)
    assert float(readout(page, "after ICA").split()[0]) >= 30
    play(page, "y₁")
    assert page.evaluate("heard.starts") == [3, 3, 3]
    page.wait_for_url("**s3=music*")
    assert "wav" not in page.url

    page.locator("summary", has_text="ICA").click()
    page.get_by_role("link", name="Learning to unmix").click()
    assert page.get_by_label("Use your own sounds").is_checked()
