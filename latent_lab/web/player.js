/** The page's one loudspeaker. Switching tracks keeps the instant, and gains change smoothly. */

import { flat } from "./wire.js";

/** @import {Part, Sound} from "./types.js" */

const SMOOTHING_SECONDS = 0.015;
const KEPT_SOUNDS = 24;
const KEPT_SAMPLES = 60e6; // 240 MB once decoded

/** @type {Map<string, {buffer: Promise<AudioBuffer>, samples: number}>} The latest comes last. */
const decoded = new Map();

/** @param {Sound} sound */
function load({ url, rate, seconds }) {
  // Decoding at the sound's own rate keeps a long recording small.
  const buffer =
    decoded.get(url)?.buffer ??
    fetch(`.${url}`)
      .then((response) => response.arrayBuffer())
      .then((bytes) => new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes));
  decoded.delete(url);
  decoded.set(url, { buffer, samples: rate * seconds });
  buffer.catch(() => decoded.delete(url));
  let total = 0;
  [...decoded].reverse().forEach(([old, { samples }], age) => {
    total += samples;
    if (age && (age >= KEPT_SOUNDS || total > KEPT_SAMPLES)) decoded.delete(old);
  });
  return buffer;
}

class Player extends EventTarget {
  /** @type {AudioContext | undefined} */
  context;
  /** @type {Part | null} What is playing, or about to. */
  track = null;
  /** @type {{source: AudioBufferSourceNode, gain: GainNode}[]} */
  voices = [];
  /** The addresses of the track's sounds. */
  urls = "";
  /** The addresses that the voices play. */
  voiced = "";
  /** Seconds into the sound, when the context's clock read `since`. */
  offset = 0;
  since = 0;

  get isLoading() {
    return this.voiced !== this.urls;
  }

  /** Seconds into the sound. */
  get position() {
    const length = this.voices[0]?.source.buffer?.duration;
    if (!length || !this.context) return this.offset;
    return (this.offset + this.context.currentTime - this.since) % length;
  }

  /** Start a track, or bring the playing one up to date. @param {Part} track */
  async play(track) {
    const context = (this.context ??= new AudioContext());
    void context.resume();
    this.track = track;
    this.dispatchEvent(new Event("change"));
    const urls = track.sounds.map((/** @type {Sound} */ sound) => sound.url).join();
    if (urls === this.urls) return this.setGains();
    this.urls = urls;
    /** @type {AudioBuffer[]} */
    const buffers = await Promise.all(track.sounds.map(load)).catch((error) => {
      if (urls !== this.urls) return []; // the server has since replaced this sound
      this.pause();
      throw error;
    });
    if (urls !== this.urls || !buffers.length) return;
    this.silence();
    this.offset %= buffers[0].duration;
    this.voices = buffers.map((buffer) => {
      const source = new AudioBufferSourceNode(context, { buffer, loop: true });
      const gain = new GainNode(context, { gain: 0 });
      source.connect(gain).connect(context.destination);
      return { source, gain };
    });
    // One start time for all, or a mixture's parts would not cancel.
    this.since = context.currentTime + SMOOTHING_SECONDS;
    for (const { source } of this.voices) source.start(this.since, this.offset);
    this.voiced = urls;
    this.setGains();
  }

  setGains() {
    if (!this.track || this.isLoading) return;
    const gains = flat(this.track.gains);
    const now = this.context?.currentTime ?? 0;
    this.voices.forEach(({ gain }, i) => gain.gain.setTargetAtTime(gains[i], now, SMOOTHING_SECONDS));
  }

  silence() {
    this.offset = Math.max(0, this.position);
    const now = this.context?.currentTime ?? 0;
    for (const { source, gain } of this.voices) {
      gain.gain.setTargetAtTime(0, now, SMOOTHING_SECONDS / 3);
      source.stop(now + 2 * SMOOTHING_SECONDS);
    }
    this.voices = [];
  }

  pause() {
    this.silence();
    this.track = null;
    this.urls = this.voiced = "";
    this.dispatchEvent(new Event("change"));
  }

  /** The next page starts from the beginning, and needs none of this one's sounds. */
  clear() {
    this.pause();
    this.offset = 0;
    decoded.clear();
  }

  /** @param {Part} track @param {number} seconds */
  playFrom(track, seconds) {
    this.pause();
    this.offset = seconds;
    return this.play(track);
  }
}

export const player = new Player();
