"""Quality and speed of `separate`, beside pyroomacoustics.

    python -m benchmarks.separation [FOLDER]

The method was tuned on other voices, in rooms from `latent_core.room`. Here the voices are the
bundled clips and pyroomacoustics simulates the rooms. FOLDER may hold a real recording:
room_mic1.wav and room_mic2.wav, with the dry voices as room_talker1.wav and room_talker2.wav.
"""

import argparse
import time
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
from threadpoolctl import threadpool_limits

from benchmarks.timing import Timing, peak_bytes, print_header, print_row, race
from latent_core.arrays import Array
from latent_core.io.audio import read_audio, wav_bytes
from latent_core.room import LATENCY, Room, impulse_responses, record
from latent_core.separation import BssEval, join_microphones, resample, separate
from latent_core.separation.stft import istft, stft
from latent_core.sound import Audio
from latent_lab.audio.recording import memory_to_separate, take_recording
from latent_lab.clips import CLIPS, RATE, load_clips

VOICES = [name for name, clip in CLIPS.items() if clip.kind == "voice"]
ROOMS = 12
PEER_FRAMES = (2048, 4096)
TALKERS = [(1.8, 3.2), (4.4, 3.0), (3.4, 0.9)]
MICROPHONES = [(2.9, 2.0), (3.1, 2.0), (3.0, 2.2)]


def ilrma(x: Array, frame: int) -> Array:
    """The peer at 30 iterations, with our faster transform around it."""
    spectra = stft(x, frame).transpose(2, 0, 1).astype(np.complex128)
    return istft(pra.bss.ilrma(spectra, n_iter=30).transpose(1, 2, 0), len(x))


def instantaneous_mixes() -> None:
    print("\nInstantaneous mixes of every choice of clips (goal: 30 dB SDR)")
    rng = np.random.default_rng(0)
    for k in (2, 3, 4):
        worst, methods = [], []
        for names in combinations(CLIPS, k):
            sources = load_clips(names)
            result = separate(sources @ rng.uniform(0.2, 1, (k, k)), RATE)
            worst.append(BssEval(sources, taps=1).score(result.sources).sdr.min())
            methods.append(result.method)
        print(
            f"{k} sources: the worst source has {np.median(worst):.1f} dB in the median mix and "
            f"{min(worst):.1f} dB at least; ICA chosen {methods.count('ICA')}/{len(methods)} times"
        )


def peer_room(k: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """A random room with k talkers: the microphones, and each talker at the first of them."""
    size = rng.uniform([5, 4.5, 2.5], [9, 7, 3.5])
    absorption, order = pra.inverse_sabine(rng.uniform(0.2, 0.4), size)
    room = pra.ShoeBox(size, fs=RATE, materials=pra.Material(absorption), max_order=order)
    centre = np.array([*(size[:2] / 2 + rng.uniform(-0.3, 0.3, 2)), 1.2])
    along = np.outer(np.arange(k) * rng.uniform(0.04, 0.3), [1, 0, 0])
    room.add_microphone_array((centre + along - along.mean(axis=0)).T)
    angles = (np.arange(k) + rng.uniform(0.2, 0.8, k)) * np.pi / k
    for voice, angle in zip(load_clips(rng.permutation(VOICES)[:k]).T, angles, strict=True):
        offset = rng.uniform(1, 1.8) * np.array([np.cos(angle), np.sin(angle), 0.2])
        room.add_source(centre + offset, signal=voice)
    voices = room.simulate(return_premix=True)[..., : len(voice)]
    x = voices.sum(axis=0).T
    return x + rng.normal(scale=1e-3 * x.std(), size=x.shape), voices[:, 0].T


def compare(job: str, recordings: list[tuple[Array, Array]]) -> None:
    """Print mean times and SDR gains for us and for the peer at each of its frame sizes."""
    seconds: dict[str, list[float]] = {}
    gains: dict[str, list[float]] = {}
    for x, truth in recordings:
        judge = BssEval(truth)
        before = judge.score(x[:, 0]).sdr.mean()
        contenders = {str(frame): partial(ilrma, x, frame) for frame in PEER_FRAMES}
        contenders["ours"] = lambda x=x: separate(x, RATE).sources
        for name, timing in race(contenders, rounds=1).items():
            seconds.setdefault(name, []).append(timing.seconds)
            gains.setdefault(name, []).append(judge.score(timing.result).sdr.mean() - before)
    for frame in map(str, PEER_FRAMES):
        ours, peer = (Timing(float(np.mean(seconds[name])), None) for name in ("ours", frame))
        accuracy = " against ".join(
            f"{np.mean(gains[name]):.1f} dB ({min(gains[name]):.1f} to {max(gains[name]):.1f})"
            for name in ("ours", frame)
        )
        lead = np.subtract(gains["ours"], gains[frame]).min()
        print_row(f"{job}, peer {frame}", ours, peer, f"{accuracy}; least lead {lead:.1f}", goal=3)


def simulated_rooms() -> None:
    print_header(f"SDR gain in {ROOMS} rooms with RT60 0.2 to 0.4 s, against ILRMA")
    rng = np.random.default_rng(2011)
    for k in (2, 3):
        compare(f"{k} talkers", [peer_room(k, rng) for _ in range(ROOMS)])


def real_recording(folder: Path) -> None:
    def read(kind: str) -> Array:
        paths = [folder / f"room_{kind}{number}.wav" for number in (1, 2)]
        return np.hstack([read_audio(path.read_bytes(), path.name).samples for path in paths])

    x, truth = read("mic"), read("talker")
    print_header("SDR gain on the real recording (goal: 8 dB, aim: 11 dB)")
    compare("whole, 5 runs", [(x, truth)] * 5)
    compare("channels swapped", [(x[:, ::-1], truth)])
    parts = [slice(start * RATE, (start + 5) * RATE) for start in range(6)]
    compare("5 s excerpts", [(x[part], truth[part]) for part in parts])

    late = RATE // 4
    joined = join_microphones([Audio(x[:, :1], RATE), Audio(x[late:, 1:], RATE)]).samples
    judge = BssEval(truth[late:][: len(joined)])
    after, before = (
        judge.score(y).sdr.mean() for y in (separate(joined, RATE).sources, joined[:, 0])
    )
    print(f"One file starting 250 ms late: {after - before:.1f} dB")


def long_recording() -> None:
    print("\nFive minutes of 44.1 kHz stereo (goal: 30 s and 1.5 GB), from the bytes of a WAV file")
    rate, seconds = 44_100, 300
    clips = resample(load_clips(VOICES[:2]), RATE, rate)
    # Loops of different lengths, so that the mixture never repeats.
    dry = np.column_stack(
        [np.resize(clip[k * rate // 3 :], seconds * rate) for k, clip in enumerate(clips.T)]
    )
    heard = record(Room(), dry, rate, TALKERS[:2], MICROPHONES[:2])
    mixes = [(heard.microphones, heard.references), (dry @ [[1, 0.6], [0.5, 1]], dry)]
    for x, truth in mixes:
        data = wav_bytes(x, rate)

        def job(data: bytes = data):
            return separate(read_audio(data, "long.wav").samples, rate)

        timing, last = race({"ours": job}, rounds=1)["ours"], slice(-10 * rate, None)
        sdr = BssEval(truth[last]).score(timing.result.sources[last]).sdr.mean()
        print(
            f"{timing.result.method}: {timing.seconds:.1f} s ({timing.seconds / seconds:.3f} of "
            f"real time), {peak_bytes(job) / 1e9:.2f} GB of arrays, {sdr:.1f} dB SDR"
        )
        expected = memory_to_separate(*x.shape, rate)
        page = partial(take_recording, [("long.wav", data)])
        timing = race({"page": page}, rounds=1)["page"]
        if timing.result:
            raise RuntimeError(timing.result)
        print(
            f"  on the page, with its players: {timing.seconds:.1f} s, "
            f"{peak_bytes(page) / 1e9:.2f} GB; it expects {expected / 1e9:.2f} GB"
        )


def room_model() -> None:
    print("\nOur impulse response against pyroomacoustics', with the same walls")
    talker, microphone = [1.8, 3.2, 1.5], [3.1, 2.0, 1.2]
    for rt60 in (0.2, 0.4, 0.6):
        room = Room(rt60=rt60)
        walls = pra.Material(1 - room.reflection**2)
        peer = pra.ShoeBox(room.size, fs=RATE, materials=walls, max_order=round(150 * rt60))
        peer.add_source(talker).add_microphone(microphone).compute_rir()
        ours = impulse_responses(room, RATE, talker, microphone)[:, 0, 0]
        theirs = peer.rir[0][0][pra.constants.get("frac_delay_length") // 2 - LATENCY :]
        band = slice(300, 7000)  # hertz; the two treat the ends of the spectrum differently
        a, b = (np.fft.rfft(response[: len(ours)], RATE)[band] for response in (ours, theirs))
        difference = 20 * np.log10(np.linalg.norm(a - b) / np.linalg.norm(b))
        measured = pra.experimental.measure_rt60(ours, RATE, decay_db=20)
        print(f"RT60 {rt60} s: measured {measured:.2f} s; they differ by {difference:.0f} dB")


def lesson() -> None:
    print("\nFrom new positions to the scores of the microphone, ICA and IVA")
    for k, rt60 in ((2, 0.0), (2, 0.3), (2, 0.8), (3, 0.3), (3, 0.8)):
        start = time.process_time()
        heard = record(Room(rt60=rt60), load_clips(VOICES[:k]), RATE, TALKERS[:k], MICROPHONES[:k])
        results = [separate(heard.microphones, RATE, method=m).sources for m in ("ICA", "IVA")]
        judge = BssEval(heard.references)
        scores = [judge.score(y).sdr.mean() for y in (heard.microphones[:, 0], *results)]
        print(
            f"{k} talkers, RT60 {rt60} s: {1000 * (time.process_time() - start):.0f} ms; "
            f"SDR {', '.join(f'{score:.1f}' for score in scores)} dB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the separation of sound.")
    parser.add_argument("folder", nargs="?", type=Path, help="a folder with a real recording")
    folder = parser.parse_args().folder
    np.random.seed(0)  # noqa: NPY002 (the peer draws its start from the global generator)
    with threadpool_limits(1):
        instantaneous_mixes()
        simulated_rooms()
        if folder:
            real_recording(folder)
        long_recording()
        room_model()
        lesson()


if __name__ == "__main__":
    main()
