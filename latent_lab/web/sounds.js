/** A list of tracks, each with a play button, a picture, a playhead and a download. */

import { FittedCanvas } from "./canvas.js";
import { button, element, setChildren, setText } from "./dom.js";
import { rasterise } from "./image.js";
import { player } from "./player.js";
import { flat } from "./wire.js";

/** @import {Stage} from "./stage.js" */
/** @import {Part} from "./types.js" */

const WAVE_SHARE = 0.42; // of the height, when a spectrogram is below it
const SKIPS = 10; // presses of an arrow key that cross a track

class TrackView {
  /** @param {Stage} stage @param {Part} track */
  constructor(stage, track) {
    this.theme = stage.theme;
    this.track = track;
    const { title } = track;
    this.surface = new FittedCanvas(() => this.draw());
    this.surface.canvas.ariaLabel = `${title}, drawn over time`;
    this.surface.canvas.onclick = ({ offsetX }) =>
      player.playFrom(this.track, (offsetX / this.surface.width) * this.track.sounds[0].seconds);
    this.play = button("", () => (this.isPlaying ? player.pause() : player.play(this.track)), {
      class: "play",
      "aria-label": `Play ${title}`,
      "aria-pressed": "false",
    });
    this.play.onkeydown = (event) => this.skip(event);
    const save = button("↓", () => stage.download(title), {
      class: "save",
      title: "Download as WAV",
      "aria-label": `Download ${title}`,
    });
    this.note = element("span", { class: "note" });
    this.playhead = element("i", { class: "playhead" });
    this.root = element(
      "div",
      { "data-track": title },
      element("div", { class: "bar" }, this.play, element("b", {}, title), this.note, save),
      element("div", { class: "plot" }, this.surface.canvas, this.playhead),
    );
  }

  get isPlaying() {
    return player.track?.title === this.track.title;
  }

  /** The left and right arrows move the playhead. @param {KeyboardEvent} event */
  skip(event) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way || !this.isPlaying) return;
    event.preventDefault();
    event.stopPropagation();
    const step = this.track.sounds[0].seconds / SKIPS;
    void player.playFrom(this.track, Math.max(0, player.position + way * step));
  }

  /** @param {Part} track */
  show(track) {
    this.track = track;
    this.root.className = `track role-${track.role}`;
    setText(this.note, track.note);
    if (this.isPlaying) void player.play(track);
    this.draw();
  }

  draw() {
    const { width, height } = this.surface;
    if (!width || !height) return;
    const { wave, spectrogram, role } = this.track;
    const context = this.surface.clear();
    const waveHeight = spectrogram ? WAVE_SHARE * height : height;
    const full = wave.data instanceof Uint8Array ? 255 : 1;
    const peaks = [...flat(wave)].map((peak) => peak / full);
    context.fillStyle = this.theme.colour(role);
    for (const sign of [1, -1]) {
      peaks.forEach((peak, i) => {
        const half = Math.max(0.4, (peak * waveHeight) / 2);
        context.lineTo((i / (peaks.length - 1)) * width, waveHeight / 2 + sign * half);
      });
      context.lineTo(width, waveHeight / 2);
      context.lineTo(0, waveHeight / 2);
    }
    context.fill();
    if (!spectrogram) return;
    const image = rasterise(spectrogram, { role, limit: 255 }, this.theme);
    context.drawImage(image, 0, waveHeight, width, height - waveHeight);
  }

  showPlayhead() {
    this.play.ariaPressed = String(this.isPlaying);
    this.play.ariaBusy = String(this.isPlaying && player.isLoading);
    const along = Math.min(1, player.position / this.track.sounds[0].seconds);
    this.playhead.style.translate = `${along * this.surface.width}px`;
    this.root.dataset.position = player.position.toFixed(2);
  }

  destroy() {
    if (this.isPlaying) player.pause();
    this.surface.observer.disconnect();
  }
}

/** @type {Set<SoundsView>} Those on the page. */
const panels = new Set();

export class SoundsView {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.root = element("div", { class: "tracks" });
    /** @type {Map<string, TrackView>} */
    this.views = new Map();
    this.timer = 0;
    player.addEventListener("change", this.follow);
    panels.add(this);
  }

  follow = () => {
    cancelAnimationFrame(this.timer);
    for (const view of this.views.values()) view.showPlayhead();
    if (player.track) this.timer = requestAnimationFrame(this.follow);
  };

  /** @param {Part} panel */
  paint(panel) {
    const previous = this.views;
    this.views = new Map();
    for (const track of panel.tracks) {
      const view = previous.get(track.title) ?? new TrackView(this.stage, track);
      previous.delete(track.title);
      this.views.set(track.title, view);
      view.show(track);
    }
    for (const view of previous.values()) view.destroy();
    setChildren(this.root, [...this.views.values()].map((view) => view.root));
    this.follow();
  }

  destroy() {
    for (const view of this.views.values()) view.destroy();
    player.removeEventListener("change", this.follow);
    cancelAnimationFrame(this.timer);
    panels.delete(this);
    if (!panels.size) player.clear();
  }
}
