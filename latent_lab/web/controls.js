/** The controls that Python declares. Each is built once and then only brought up to date. */

import { button, clamp, element, setChildren, setText } from "./dom.js";
import { Playback } from "./playback.js";
import { asText } from "./wire.js";

/** @import {State} from "./state.js" */
/** @import {Control} from "./types.js" */
/** @typedef {{root: HTMLElement, show: () => void}} Widget */
/** @typedef {(latest: () => Control, state: State, playback: Playback) => Widget} Builder */

const LONGEST_BUTTON_ROW = 52; // characters; longer choices become a menu

/** @type {Builder} */
function slider(latest, state, playback) {
  const input = element("input", { type: "range", min: "0", "data-control": latest().name });
  const label = element("span");
  const value = element("span", { class: "value", "aria-hidden": "true" });
  const root = element("div", { class: "slider" }, element("label", {}, label, value, input));
  const transport = latest().fps ? root.appendChild(playback.buttons(latest)) : null;
  input.oninput = () => {
    playback.stop();
    state.setIndex(latest(), input.valueAsNumber);
  };
  return {
    root,
    show() {
      const { texts } = latest();
      const index = state.index(latest());
      input.max = String(texts.length - 1);
      input.valueAsNumber = index;
      input.setAttribute("aria-valuetext", texts[index]);
      setText(label, latest().label);
      setText(value, texts[index]);
      if (transport) playback.label(transport, latest());
    },
  };
}

/** @type {Builder} */
function choice(latest, state) {
  /** @type {{name: string, label: string, options: [string, string][]}} */
  const { name, label, options } = /** @type {any} */ (latest());
  const current = () => state.values[name] ?? latest().value;
  const characters = options.map(([, text]) => text).join("").length;
  if (latest().menu || options.length > 4 || characters > LONGEST_BUTTON_ROW) {
    const entries = options.map(([key, text]) => new Option(text, key));
    const menu = element("select", { "data-control": name }, ...entries);
    menu.onchange = () => state.set({ [name]: menu.value });
    const root = element("label", { class: "menu-choice" }, element("span", {}, label), menu);
    return { root, show: () => (menu.value = current()) };
  }
  const buttons = options.map(([key, text]) => button(text, () => state.set({ [name]: key })));
  const row = element("div", { role: "group", "aria-label": label }, ...buttons);
  return {
    root: element("div", { class: "choice", "data-control": name }, element("span", {}, label), row),
    show() {
      buttons.forEach((each, i) => (each.ariaPressed = String(options[i][0] === current())));
    },
  };
}

/** @type {Builder} */
function toggle(latest, state) {
  const { name, label } = latest();
  const input = element("input", { type: "checkbox", "data-control": name });
  input.onchange = () => state.set({ [name]: input.checked ? "1" : "0" });
  return {
    root: element("label", { class: "toggle" }, input, label),
    show: () => (input.checked = (state.values[name] ?? latest().value) === "1"),
  };
}

/** @type {Builder} */
function matrix(latest, state) {
  const { name, label, cells, limit } = latest();
  const width = cells[0].length;
  /** @type {HTMLInputElement[]} */
  const inputs = cells.flat().map((/** @type {number} */ _, /** @type {number} */ i) =>
    element("input", {
      type: "number",
      step: "0.1",
      "aria-label": `${label}, row ${Math.floor(i / width) + 1}, column ${(i % width) + 1}`,
    }),
  );
  const grid = element("div", { style: `grid-template-columns:repeat(${width},1fr)` }, ...inputs);
  grid.oninput = () => {
    const typed = inputs.map((input) => clamp(input.valueAsNumber, -limit, limit));
    if (typed.every(Number.isFinite)) state.set({ [name]: typed.map((x) => asText(x)).join() });
  };
  /** @param {boolean} all Leave the box in which the visitor is typing, unless `all`. */
  const show = (all) => {
    const values = latest().cells.flat();
    inputs.forEach((input, i) => {
      if (all || input !== document.activeElement) input.value = asText(values[i], 3);
    });
  };
  grid.addEventListener("focusout", () => state.waiting || show(true));
  return {
    root: element("div", { class: "matrix", "data-control": name }, element("span", {}, label), grid),
    show: () => state.waiting || show(false),
  };
}

/** @type {Builder} */
function seed(latest, state) {
  const input = element("input", { inputmode: "numeric", maxlength: "18", "data-control": "seed" });
  input.oninput = () => {
    input.value = input.value.replace(/\D/g, "");
    if (input.value) state.newSample(input.value);
  };
  const show = () => input === document.activeElement || (input.value = state.values.seed ?? "0");
  input.onblur = show;
  return { root: element("label", { class: "seed" }, latest().label, input), show };
}

/** @type {Builder} */
function action(latest, state, playback) {
  const root = button(latest().label, () => playback.goTo(latest().sets), { class: "action" });
  return { root, show() {} };
}

/** @type {Record<string, Builder>} */
const BUILDERS = { slider, scrubber: slider, choice, toggle, matrix, seed, button: action };

export class ControlPanel {
  /** @param {State} state */
  constructor(state) {
    this.root = element("div", { class: "controls" });
    this.state = state;
    this.playback = new Playback(state, () => this.show());
    /** @type {Map<string, {control: Control, widget: Widget}>} */
    this.built = new Map();
  }

  show() {
    const previous = this.built;
    this.built = new Map();
    for (const control of this.state.answer.controls) {
      const { kind, name, label, options, cells, fps, texts } = control;
      // A slider may be renamed under the hand. Any other control is built anew.
      const shape = texts ? [fps] : [label, options, cells?.length, cells?.[0].length];
      const key = JSON.stringify([kind, name, ...shape]);
      const entry = previous.get(key) ?? this.build(control);
      entry.control = control;
      entry.widget.show();
      this.built.set(key, entry);
    }
    setChildren(this.root, [...this.built.values()].map(({ widget }) => widget.root));
  }

  /** @param {Control} control */
  build(control) {
    const entry = /** @type {{control: Control, widget: Widget}} */ ({ control });
    entry.widget = BUILDERS[control.kind](() => entry.control, this.state, this.playback);
    return entry;
  }

  destroy() {
    this.playback.stop();
  }
}
