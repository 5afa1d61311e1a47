/** A handle: drag it with a mouse or a finger, or move it with the arrow keys. */

import { clamp, element } from "./dom.js";
import { pixels } from "./marks.js";
import { asText, flat } from "./wire.js";

/** @import {Scales} from "./scale.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Pair, Part} from "./types.js" */

/** @type {Record<string, Pair>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_PIXELS = 6;

/**
 * Call `move` with the pointer's place in `frame`, from the press until the release.
 * @param {HTMLElement} target
 * @param {HTMLElement} frame
 * @param {(place: Pair, isPress: boolean) => void} move
 */
export function onDrag(target, frame, move) {
  /** @param {PointerEvent} event @param {boolean} isPress */
  const report = (event, isPress) => {
    const box = frame.getBoundingClientRect();
    move([event.clientX - box.left, event.clientY - box.top], isPress);
  };
  target.onpointerdown = (event) => {
    if (event.button) return;
    target.setPointerCapture(event.pointerId);
    report(event, true);
  };
  target.onpointermove = (event) => {
    if (target.hasPointerCapture(event.pointerId)) report(event, false);
  };
}

export class HandleView {
  /** @param {Stage} stage @param {HTMLElement} frame */
  constructor(stage, frame) {
    this.stage = stage;
    this.root = element("button", { type: "button", "aria-roledescription": "handle" });
    /** @type {{mark: Part, scales: Scales}} */
    this.shown = /** @type {any} */ (null);
    /** @type {Pair} */
    this.place = [0, 0];
    let grip = [0, 0];
    onDrag(this.root, frame, ([px, py], isPress) => {
      if (isPress) grip = [px - this.place[0], py - this.place[1]];
      else this.moveTo([px - grip[0], py - grip[1]]);
    });
    this.root.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      this.nudge(ARROWS[event.key], event.shiftKey ? 5 : 1);
    };
  }

  /** @param {Part} mark @param {Scales} scales */
  show(mark, scales) {
    if (mark.role !== this.shown?.mark.role || mark.small !== this.shown?.mark.small) {
      this.root.className = `handle role-${mark.role}${mark.small ? " small" : ""}`;
      this.root.dataset.handle = mark.control;
      this.root.ariaLabel = `${mark.title}: move it with the arrow keys`;
    }
    this.shown = { mark, scales };
    // While Python is answering, the hand is ahead of the picture, and the handle stays with it.
    const { waiting, values } = this.stage.state;
    const ahead = waiting && !mark.track && values[mark.control]?.split(",").map(Number);
    this.put(pixels(ahead || mark.at, scales)[0]);
  }

  /** A handle never leaves its panel, where it could not be reached. @param {Pair} place */
  put([px, py]) {
    const { x, y } = this.shown.scales;
    /** @type {Pair} */
    const place = [clamp(px, x.from, x.to), clamp(py, y.to, y.from)];
    if (String(place) === String(this.place)) return;
    this.place = place;
    this.root.style.translate = `${place[0]}px ${place[1]}px`;
  }

  /** @param {Pair} place */
  moveTo([px, py]) {
    const { mark, scales } = this.shown;
    const { state } = this.stage;
    const scrubber = state.scrubber(mark.control);
    if (scrubber) {
      const distances = pixels(mark.track, scales).map(([tx, ty]) => Math.hypot(tx - px, ty - py));
      this.stage.controls.playback.stop();
      return state.setIndex(scrubber, distances.indexOf(Math.min(...distances)));
    }
    const [low, high] = [flat(mark.low), flat(mark.high)];
    const at = [scales.x.value(px), scales.y.value(py)].map((v, i) => clamp(v, low[i], high[i]));
    this.put(pixels(at, scales)[0]);
    state.set({ [mark.control]: at.map((value) => asText(value, 4)).join() });
  }

  /** @param {Pair} arrow @param {number} times */
  nudge([dx, dy], times) {
    const scrubber = this.stage.state.scrubber(this.shown.mark.control);
    if (scrubber) return this.stage.controls.playback.step(scrubber, (dx - dy) * times);
    this.moveTo([this.place[0] + dx * times * KEY_PIXELS, this.place[1] + dy * times * KEY_PIXELS]);
  }
}
