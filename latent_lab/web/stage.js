/** The stage: a picture, its controls, and the numbers and words that follow it. */

import { whenReconnected } from "./connection.js";
import { ControlPanel } from "./controls.js";
import { Theme, element, saveFile, setText } from "./dom.js";
import { Layout } from "./layout.js";
import { Formula, Readouts } from "./numbers.js";
import { State } from "./state.js";
import { Toolbar } from "./toolbar.js";
import { atFrame, decode } from "./wire.js";

/** @import {Answer, Component, Part} from "./types.js" */

let made = 0;

export class Stage {
  /** @param {Component} component @param {Answer} first */
  constructor(component, first) {
    this.component = component;
    this.root = element("div", { class: "stage", "data-stage": "" });
    this.theme = new Theme(this.root);
    this.state = new State(
      first,
      (request) => this.component.setStateValue("request", request),
      (what) => (what === "frame" ? this.paint() : this.showControls()),
    );
    this.layout = new Layout(this);
    this.controls = new ControlPanel(this.state);
    this.readouts = new Readouts();
    this.formula = new Formula();
    this.toolbar = new Toolbar(this);
    this.caption = element("p", { class: "caption", role: "status", id: `caption-${++made}` });
    this.problem = element("p", { class: "problem", role: "alert" });
    this.root.append(
      this.layout.root,
      element("div", { class: "side" }, this.controls.root, this.readouts.root, this.toolbar.root),
      element("div", { class: "words" }, this.problem, this.caption, this.formula.root),
    );
    component.parentElement.append(this.root);
    this.painted = 0;
    this.leaving = new AbortController();
    const whileShown = { signal: this.leaving.signal, capture: true };
    addEventListener("popstate", () => this.state.readLink(), whileShown);
    addEventListener("link-wanted", () => this.state.writeLink(), whileShown);
    addEventListener("pointerup", () => this.state.release(), whileShown);
    addEventListener("pointercancel", () => this.state.release(), whileShown);
    this.root.onpointerdown = ({ target, button }) => {
      this.state.dragging = !button && /** @type {Element} */ (target).matches('.handle, [type="range"]');
    };
    this.connection = whenReconnected(() => this.state.repeatUntilHeard());
    /** @type {string | undefined} */
    this.scheme = undefined;
    this.downloaded = first.serial;
  }

  /** @param {Answer} answer */
  receive(answer) {
    // Streamlit also calls with the last answer when the theme changes.
    const scheme = getComputedStyle(this.root).colorScheme;
    if (scheme !== this.scheme) this.theme.refresh();
    this.scheme = scheme;
    this.state.receive(answer);
    if (answer.download && answer.serial > this.downloaded) {
      this.downloaded = answer.serial;
      saveFile(`.${answer.download.url}`, `${this.wantedFile}.wav`);
    }
    const ignored = answer.ignored.length
      ? `Part of this link made no sense (${answer.ignored.join(", ").slice(0, 80)}), ` +
        "so the defaults are shown in its place."
      : "";
    setText(this.problem, answer.problem || ignored);
    this.root.classList.toggle("failed", !answer.scene);
    this.layout.arrange(answer.scene?.picture);
    this.toolbar.show();
    this.paint();
  }

  /** @param {string} title The track to save, as it sounds now. */
  download(title) {
    this.wantedFile = title;
    this.state.request({ download: title });
  }

  /**
   * A panel is named by its title and what is in it, and described by the live caption.
   * @param {Element} picture
   * @param {Part} panel
   */
  describe(picture, { title, marks = [] }) {
    const names = marks.map((/** @type {Part} */ mark) => mark.opacity && (mark.legend || mark.label));
    const name = [title || "Picture", ...new Set(names)].filter(Boolean).join(", ");
    if (picture.ariaLabel === name) return;
    picture.ariaLabel = name;
    picture.setAttribute("aria-describedby", this.caption.id);
  }

  showControls() {
    this.controls.show();
    this.root.toggleAttribute("data-waiting", this.state.waiting);
  }

  /** @param {string} name */
  indexOf = (name) => {
    const scrubber = this.state.scrubber(name);
    return scrubber ? this.state.index(scrubber) : 0;
  };

  paint() {
    this.showControls();
    const { scene } = this.state.answer;
    const drawn = this.layout.paint();
    this.readouts.show(atFrame(scene?.readouts ?? [], this.indexOf));
    this.formula.show(atFrame(scene?.formula ?? [], this.indexOf));
    setText(this.caption, atFrame(scene?.caption ?? "", this.indexOf));
    drawn.then(() => (this.root.dataset.painted = String(++this.painted)));
  }

  destroy() {
    this.leaving.abort();
    this.connection.disconnect();
    this.controls.destroy();
    this.layout.destroy();
    this.root.remove();
  }
}

/** @type {WeakMap<HTMLElement, Stage>} */
const stages = new WeakMap();

/** @param {Component} component */
export default function mount(component) {
  const answer = decode(component.data);
  const stage = stages.get(component.parentElement) ?? new Stage(component, answer);
  stages.set(component.parentElement, stage);
  stage.component = component;
  stage.receive(answer);
  return () => {
    stages.delete(component.parentElement);
    stage.destroy();
  };
}
