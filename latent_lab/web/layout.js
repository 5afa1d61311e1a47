/** Arrange panels in rows and columns, and repaint those that a change touches. */

import { element, setChildren, setText } from "./dom.js";
import { PlaneView } from "./plane.js";
import { FigureView } from "./plot.js";
import { SoundsView } from "./sounds.js";
import { SpaceView } from "./space.js";
import { atFrame } from "./wire.js";

/** @import {Stage} from "./stage.js" */
/** @import {Part, View} from "./types.js" */

/** @type {Record<string, new (stage: Stage) => View>} */
const VIEWS = {
  Chart: PlaneView,
  Plane: PlaneView,
  Picture: PlaneView,
  Space: SpaceView,
  Figure: FigureView,
  Sounds: SoundsView,
};

/** One panel with its title and legend. */
class Slot {
  /** @param {Stage} stage @param {string} kind */
  constructor(stage, kind) {
    this.stage = stage;
    this.kind = kind;
    this.view = new VIEWS[kind](stage);
    this.title = element("span", { class: "title" });
    this.legend = element("span", { class: "legend" });
    const heading = element("figcaption", {}, this.title, this.legend);
    this.root = element("figure", { class: `panel ${kind}` }, heading, this.view.root);
    /** @type {Part} */
    this.panel = { kind };
    /** @type {Map<string, number> | null} The scrubbers' indices in what is on screen. */
    this.shown = null;
    this.legendKey = "";
  }

  paint() {
    const { indexOf } = this.stage;
    if (this.shown && [...this.shown].every(([name, index]) => indexOf(name) === index)) return;
    const shown = (this.shown = new Map());
    const panel = atFrame(this.panel, (name) => shown.set(name, indexOf(name)).get(name));
    setText(this.title, panel.title);
    this.showLegend((panel.marks ?? []).filter((/** @type {Part} */ mark) => mark.legend));
    return this.view.paint(panel);
  }

  /** @param {Part[]} marks */
  showLegend(marks) {
    const entries = marks.map((mark) => {
      const isArea = mark.kind === "Bars" || mark.kind === "Surface" || mark.width === 0;
      const symbol = mark.shape ?? (isArea ? "square" : mark.dashed ? "dashed" : "line");
      return [`role-${mark.role} ${symbol}`, mark.legend];
    });
    const key = JSON.stringify(entries);
    if (key === this.legendKey) return;
    this.legendKey = key;
    this.legend.replaceChildren(
      ...entries.map(([classes, text]) => element("span", { class: classes }, element("i"), text)),
    );
  }
}

export class Layout {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.root = element("div", { class: "picture" });
    /** @type {Slot[]} */
    this.slots = [];
    /** @type {HTMLElement[]} */
    this.groups = [];
  }

  /**
   * Panels are reused by kind and order, which keeps a camera, a drag and a sound going.
   * @param {Part | undefined} picture With none, the last picture stays.
   */
  arrange(picture) {
    if (!picture) return;
    const [spareSlots, spareGroups] = [this.slots, this.groups];
    [this.slots, this.groups] = [[], []];
    /** @param {Part} panel @returns {HTMLElement} */
    const place = (panel) => {
      let root;
      if (panel.panels) {
        root = spareGroups.shift() ?? element("div");
        root.className = panel.kind;
        this.groups.push(root);
        setChildren(root, panel.panels.map(place));
      } else {
        const found = spareSlots.findIndex((slot) => slot.kind === panel.kind);
        const slot = found < 0 ? new Slot(this.stage, panel.kind) : spareSlots.splice(found, 1)[0];
        Object.assign(slot, { panel, shown: null });
        this.slots.push(slot);
        root = slot.root;
      }
      root.style.setProperty("--weight", panel.weight);
      return root;
    };
    setChildren(this.root, [place(picture)]);
    const leading = this.slots.filter((slot) => slot.panel.leading);
    const main = leading.length ? leading : this.slots.slice(0, 1);
    for (const slot of this.slots) slot.root.classList.toggle("main", main.includes(slot));
    this.root.style.setProperty("--leading", String(main.length));
    for (const slot of spareSlots) slot.view.destroy();
  }

  /** Settles when everything is drawn. */
  paint() {
    return Promise.all(this.stage.state.answer.scene ? this.slots.map((slot) => slot.paint()) : []);
  }

  destroy() {
    for (const slot of this.slots) slot.view.destroy();
  }
}
