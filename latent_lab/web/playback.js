/** Moving a scrubber without the hand: rewind, step, play, and glide to a value. */

import { button, element, setText } from "./dom.js";

/** @import {State} from "./state.js" */
/** @import {Control} from "./types.js" */

const GLIDE_SECONDS = 0.6;

export class Playback {
  /** @param {State} state @param {() => void} changed */
  constructor(state, changed) {
    this.state = state;
    this.changed = changed;
    /** @type {string | null} The scrubber that is moving. */
    this.moving = null;
    this.timer = 0;
  }

  stop() {
    cancelAnimationFrame(this.timer);
    if (this.moving === null) return;
    this.moving = null;
    this.changed();
  }

  /** @param {Control} scrubber @param {number} by */
  step(scrubber, by) {
    this.stop();
    this.state.setIndex(scrubber, Math.max(0, this.state.index(scrubber) + by));
  }

  /** @param {Control} scrubber */
  toggle(scrubber) {
    if (this.moving === scrubber.name) return this.stop();
    const last = scrubber.texts.length - 1;
    if (this.state.index(scrubber) === last) this.state.setIndex(scrubber, 0);
    this.run(scrubber, last, scrubber.fps);
  }

  /**
   * Give controls new values. A lone scrubber glides there, so that the eye can follow.
   * @param {Record<string, string | null>} values
   */
  goTo(values) {
    this.stop();
    const [name, ...others] = Object.keys(values);
    const scrubber = this.state.scrubber(name);
    if (!scrubber || others.length || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      return this.state.set(values);
    }
    const target = this.state.index(scrubber, values);
    this.run(scrubber, target, Math.abs(target - this.state.index(scrubber)) / GLIDE_SECONDS);
  }

  /** @param {Control} scrubber @param {number} target @param {number} fps */
  run(scrubber, target, fps) {
    this.stop();
    const from = this.state.index(scrubber);
    const distance = Math.abs(target - from);
    const began = performance.now();
    const advance = () => {
      const steps = Math.min(distance, 1 + Math.floor(((performance.now() - began) * fps) / 1000));
      const latest = this.state.scrubber(scrubber.name);
      if (latest) this.state.setIndex(latest, from + Math.sign(target - from) * steps);
      if (latest && steps < distance) this.timer = requestAnimationFrame(advance);
      else this.stop();
    };
    this.moving = scrubber.name;
    this.changed();
    advance();
  }

  /** @param {() => Control} latest */
  buttons(latest) {
    return element(
      "div",
      { class: "transport" },
      button("Rewind", () => this.step(latest(), -Infinity)),
      button("Back", () => this.step(latest(), -1), { "aria-keyshortcuts": "," }),
      button("Step", () => this.step(latest(), 1), { "aria-keyshortcuts": "." }),
      button("Play", () => this.toggle(latest()), { class: "primary", "aria-keyshortcuts": "P" }),
    );
  }

  /** @param {HTMLElement} buttons @param {Control} scrubber */
  label(buttons, scrubber) {
    setText(buttons.children[3], this.moving === scrubber.name ? "Pause" : "Play");
  }
}
