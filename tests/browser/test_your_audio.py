import re
from zipfile import ZipFile

import numpy as np
import soundfile
from playwright.sync_api import expect

from latent_core.scores import match_sources
from tests.support.browser import readout, settle
from tests.support.sounds import party, unreadable, voice, wav

PLAYER = "(await import(new URL('_lab/player.js', document.baseURI))).player"
WAIT = {"timeout": 60_000}


def upload(page, *files):
    """Returns once the page has taken the files and emptied the uploader."""
    box = page.locator("input[type=file]").element_handle()
    box.set_input_files([{"name": n, "mimeType": "audio/wav", "buffer": b} for n, b in files])
    page.wait_for_function("box => !box.isConnected", arg=box)
    settle(page)


def open_recordings(visit):
    page = visit("your-audio")
    page.get_by_text("Separate a recording").click()
    page.get_by_text("Separated by IVA").wait_for()
    settle(page)
    return page


def track(page, title):
    return page.locator(f'[data-track="{title}"]')


def play(page, title, past=0.3):
    """Play until the playhead passes `past`; returns the decoded sound's seconds and loudness."""
    page.get_by_label(f"Play {title}").click()
    page.wait_for_function(
        """([track, past]) => track.dataset.position > past
            && track.querySelector('[aria-pressed=true][aria-busy=false]')""",
        arg=[track(page, title).element_handle(), past],
    )
    return page.evaluate(
        f"""async () => {{
            const {{ buffer }} = {PLAYER}.voices[0].source;
            const power = buffer.getChannelData(0).reduce((sum, x) => sum + x * x, 0);
            return [buffer.duration, Math.sqrt(power / buffer.length)];
        }}"""
    )


def score(page, label="Score, separated"):
    return float(readout(page, label).replace("−", "-").removesuffix(" dB"))


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


def test_two_wavs_are_mixed_unmixed_played_and_kept_across_a_lesson(visit):
    page = visit("your-audio")
    names = ["<b>x</b> $a$.wav", "![](x) =1+1.wav"]
    upload(page, voice("italian", names[0], seconds=6, rate=44_100), voice("cards", names[1]))
    expect(track(page, "Sound 2")).to_contain_text(names[1], **WAIT)
    expect(page.locator(".st-key-own-sounds b")).to_have_text(names)
    expect(page.get_by_text(f"The rate of “{names[0]}” was lowered from 44,100")).to_be_visible()
    assert score(page) > 30
    seconds, loudness = play(page, "Output 1")
    assert seconds == 4
    assert 0.02 < loudness < 0.1

    page.locator(".notes a[href='ica-real-room']").click()
    track(page, "IVA 1").wait_for()
    assert page.evaluate(f"async () => {PLAYER}.track") is None
    page.go_back()
    expect(track(page, "Sound 1")).to_contain_text(names[0], **WAIT)
    page.get_by_text("in a room", exact=True).click()
    page.get_by_text("Separated by IVA").wait_for()
    assert "?" not in page.url


def test_a_multichannel_wav_is_separated_compared_and_downloaded(visit):
    page = open_recordings(visit)
    page.locator(".side").get_by_text("ICA", exact=True).click()
    expect(page.locator(".caption")).to_contain_text("still look mixed", **WAIT)
    x, sounds = party()
    upload(page, wav("party.wav", x))
    expect(page.locator(".caption")).to_contain_text("no sign of delay", **WAIT)
    assert readout(page, "Score") == "truth unknown"

    picture = track(page, "Microphone 1").locator("canvas")
    picture.click(position={"x": picture.bounding_box()["width"] / 2, "y": 10})
    page.get_by_label("Play Microphone 1").click()
    paused = float(track(page, "Output 1").get_attribute("data-position"))
    assert paused >= 3.9
    assert track(page, "Microphone 1").get_attribute("data-position") == f"{paused:.2f}"
    assert play(page, "Output 1", past=paused % 7)[0] == 8

    one = saved(page, page.get_by_label("Download Output 1"))
    assert one.suggested_filename == "Output 1.wav"
    with ZipFile(saved(page, page.get_by_role("button", name="Download all")).path()) as archive:
        outputs = [soundfile.read(archive.open(f"Output {k}.wav"))[0] for k in (1, 2)]
    np.testing.assert_array_equal(soundfile.read(one.path())[0], outputs[0])
    assert match_sources(np.column_stack(outputs), sounds).correlations.min() > 0.999


def test_a_stereo_file_brought_to_mix_is_pointed_to_the_other_job(visit):
    page = visit("your-audio")
    upload(page, wav("party.wav", party()[0]))
    expect(page.get_by_text("inside a stereo file, choose")).to_be_visible(**WAIT)


def test_a_recorded_voice_is_mixed_and_unmixed(visit):
    page = visit("your-audio", permissions=["microphone"])
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_test_id("stAudioInputWaveformTimeCode")).to_have_text(
        re.compile("00:(0[3-9]|[1-9])"), **WAIT
    )
    page.get_by_role("button", name="Stop recording").click()
    expect(track(page, "Sound 1")).to_contain_text("My recording", **WAIT)
    assert score(page) > 25
    assert play(page, "Output 1")[1] > 0.001


def test_bad_files_get_a_sentence_and_leave_the_page_usable(visit):
    page = open_recordings(visit)
    upload(page, wav("good.wav", party()[0]))
    for file, words in [*unreadable()[:3], (voice("english", "<i>$a$</i>"), "“<i>$a$</i>”: the")]:
        upload(page, file)
        expect(page.locator(".refused li")).to_contain_text(words, **WAIT)
        expect(page.get_by_text("“good.wav”: 2 channels")).to_be_visible()
    assert play(page, "Output 2")[0] == 8
    page.get_by_role("button", name="Remove").click()
    page.get_by_text("A sample, simulated").wait_for()


def test_the_plan_follows_a_drag_and_the_sound_follows_its_end(visit):
    page = visit("ica-real-room")
    play(page, "IVA 1")
    before = page.evaluate(f"async () => {PLAYER}.urls")
    formula = page.locator(".formula").inner_text()
    page.locator("[data-handle=talker1]").hover()
    page.mouse.down()
    page.mouse.move(130, 270, steps=5)
    expect(page.locator(".caption")).to_contain_text("Let go", **WAIT)
    assert page.locator(".formula").inner_text() != formula
    assert page.evaluate(f"async () => {PLAYER}.urls") == before
    page.mouse.up()
    expect(page.locator(".caption")).to_contain_text("off the walls", **WAIT)
    settle(page)
    assert page.evaluate(f"async () => {PLAYER}.urls") not in (before, "")
    assert score(page, "IVA score") > score(page, "ICA score") + 5
