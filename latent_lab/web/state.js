/** The controls' values: what the link holds, and what Python is asked to draw. */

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
    if (this.queued) return this.request(this.queued);
    for (const name of answer.names) {
      if (!(name in answer.state) && !this.scrubber(name)) delete this.values[name];
    }
    this.updateLink();
  }

  /** One request is in flight at a time. The latest values go next, so the last is never lost. */
  request(extras = {}) {
    if (this.waiting) {
      this.queued = { ...this.queued, ...extras };
      return;
    }
    this.waiting = true;
    this.queued = null;
    this.send({ serial: ++this.serial, state: { ...this.values }, ...extras });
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

  newSample() {
    const forgotten = this.answer.sampleNames.map((name) => [name, null]);
    this.set({ ...Object.fromEntries(forgotten), seed: String(BigInt(this.values.seed ?? 0) + 1n) });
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

  /** The address that reopens this picture. */
  link() {
    const address = new URL(this.path, location.href);
    for (const name of this.answer.private ? [] : this.answer.names) {
      if (name in this.values) address.searchParams.set(name, this.values[name]);
    }
    address.search = address.search.replaceAll("%2C", ",");
    return address;
  }

  updateLink() {
    if (this.answer.private) return;
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => {
      if (location.pathname !== this.path) return;
      const address = this.link();
      if (new URLSearchParams(location.search).get("present") === "1") {
        address.search += `${address.search ? "&" : ""}present=1`;
      }
      history.replaceState(history.state, "", address);
    }, LINK_DELAY);
  }

  /** Follow a link, or the back button, to another setting of this same page. */
  readLink() {
    if (this.answer.private || location.pathname !== this.path) return;
    this.replace(Object.fromEntries(new URLSearchParams(location.search)));
  }
}
