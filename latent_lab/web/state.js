/** The controls' values: what the link holds, and what Python is asked to draw. */

import { isPresenting } from "./navigation.js";
import { asText } from "./wire.js";

/** @import {Answer, Control} from "./types.js" */

const LINK_DELAY = 250; // browsers refuse to rewrite the address many times a second

export class State {
  /**
   * @param {Answer} first
   * @param {(request: object) => void} send
   * @param {(what: "frame" | "request") => void} changed
   */
  constructor(first, send, changed) {
    this.answer = first;
    this.values = { ...first.state };
    this.send = send;
    this.changed = changed;
    this.serial = first.serial;
    this.waiting = false;
    this.dragging = false;
    /** @type {object | null} Extras for a request that must wait for the one in flight. */
    this.queued = null;
    this.path = location.pathname;
    this.linkTimer = 0;
  }

  /** @param {Answer} answer */
  receive(answer) {
    this.answer = answer;
    if (answer.serial >= this.serial) this.waiting = false;
    if (this.waiting) return;
    if (this.queued || (answer.awaitsRelease && !this.dragging)) return this.request(this.queued ?? {});
    for (const name of answer.names) {
      if (!(name in answer.state) && !this.scrubber(name)) delete this.values[name];
    }
    this.updateLink();
  }

  /** One request is in flight at a time. The latest values go next, so the last is never lost. */
  request(extras = {}) {
    if (location.pathname !== this.path) return; // it would interrupt the page that is opening
    if (this.waiting) {
      this.queued = { ...this.queued, ...extras };
      return;
    }
    this.waiting = true;
    this.queued = null;
    this.send({ serial: ++this.serial, state: { ...this.values }, dragging: this.dragging, ...extras });
  }

  /** A request may have gone down with the connection. A new server first has to run the page. */
  repeatUntilHeard(patience = 500) {
    setTimeout(() => {
      if (!this.waiting || location.pathname !== this.path) return;
      this.waiting = false;
      this.request(this.queued ?? {});
      if (patience < 10_000) this.repeatUntilHeard(3 * patience);
    }, patience);
  }

  release() {
    this.dragging = false;
    if (this.answer.awaitsRelease && !this.waiting) this.request();
  }

  /** @param {Record<string, string | null>} changes null is a control's default. */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) delete this.values[name];
      else this.values[name] = value;
    }
    const local = Object.keys(changes).every((name) => this.scrubber(name));
    if (!local) this.request();
    this.changed(local ? "frame" : "request");
    this.updateLink();
  }

  /** @param {Record<string, string>} values */
  replace(values) {
    this.values = values;
    this.request();
    this.changed("request");
  }

  reset() {
    this.replace("seed" in this.values ? { seed: this.values.seed } : {});
  }

  newSample(seed = String(BigInt(this.values.seed ?? 0) + 1n)) {
    const forgotten = this.answer.sampleNames.map((name) => [name, null]);
    this.set({ ...Object.fromEntries(forgotten), seed });
  }

  /** @param {string} name */
  scrubber(name) {
    return this.answer.controls.find((each) => each.kind === "scrubber" && each.name === name);
  }

  /**
   * Where a slider or scrubber stands: the stop nearest to its value.
   * @param {Control} slider
   * @param {Record<string, string | null>} values
   * @returns {number}
   */
  index(slider, values = this.values) {
    const wanted = Number(values[slider.name] ?? NaN);
    if (Number.isNaN(wanted)) return slider.default;
    const stops = slider.values.data;
    let nearest = 0;
    for (let i = 1; i < stops.length; i++) {
      if (Math.abs(stops[i] - wanted) < Math.abs(stops[nearest] - wanted)) nearest = i;
    }
    return nearest;
  }

  /** @param {Control} slider @param {number} index */
  setIndex(slider, index) {
    const value = slider.values.data[index];
    if (value !== undefined && index !== this.index(slider)) {
      this.set({ [slider.name]: asText(value) });
    }
  }

  updateLink() {
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.writeLink(), LINK_DELAY);
  }

  /** Make the address one that reopens this picture. */
  writeLink() {
    if (this.answer.private || location.pathname !== this.path) return;
    const address = new URL(this.path, location.href);
    for (const name of this.answer.names) {
      if (name in this.values) address.searchParams.set(name, this.values[name]);
    }
    if (isPresenting()) address.searchParams.set("present", "1");
    address.search = address.search.replaceAll("%2C", ",");
    history.replaceState(history.state, "", address);
  }

  /** Follow a link, or the back button, to another setting of this same page. */
  readLink() {
    if (this.answer.private || location.pathname !== this.path) return;
    this.replace(Object.fromEntries(new URLSearchParams(location.search)));
  }
}
