/** A two-dimensional panel: marks on a canvas, with handles above it. */

import { BrushView } from "./brush.js";
import { FittedCanvas } from "./canvas.js";
import { FONT, element, setChildren } from "./dom.js";
import { HandleView } from "./handle.js";
import { drawLabels } from "./labels.js";
import { drawMark } from "./marks.js";
import { drawAxes, fitScales } from "./scale.js";

/** @import {Scales} from "./scale.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Part} from "./types.js" */

export class PlaneView {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.surface = new FittedCanvas(() => {
      stage.theme.refresh();
      this.draw();
    });
    this.root = element("div", { class: "plot" }, this.surface.canvas);
    /** @type {Map<string, HandleView | BrushView>} */
    this.inputs = new Map();
    /** @type {Part | null} */
    this.panel = null;
    document.fonts.ready.then(() => this.draw());
  }

  /** @param {Part} panel */
  paint(panel) {
    this.panel = panel;
    const aspect = (panel.x.high - panel.x.low) / (panel.y.high - panel.y.low);
    if (panel.kind === "Picture") this.root.style.setProperty("--aspect", String(Math.abs(aspect)));
    this.stage.describe(this.surface.canvas, panel);
    this.draw();
  }

  draw() {
    const { panel, surface } = this;
    const { theme } = this.stage;
    if (!panel || surface.width < 40 || surface.height < 40) return;
    const context = surface.clear();
    context.font = `${0.9 * theme.type}px ${FONT}`;
    context.textBaseline = "middle";
    context.lineCap = context.lineJoin = "round";
    const scales = fitScales(context, panel, surface.width, surface.height, theme.type);
    const { x, y } = scales;
    if (panel.kind !== "Picture") drawAxes(context, panel, scales, theme);

    const pen = { context, theme, x, y };
    context.beginPath();
    context.rect(x.from - 1, y.to - 1, x.to - x.from + 2, y.from - y.to + 2);
    context.clip();
    const labels = panel.marks.flatMap((/** @type {Part} */ mark) => {
      const anchor = drawMark(mark, pen);
      return anchor ? [{ mark, ...anchor }] : [];
    });
    drawLabels(labels, pen);
    this.placeInputs(panel.marks, scales);
  }

  /** @param {Part[]} marks @param {Scales} scales */
  placeInputs(marks, scales) {
    const previous = this.inputs;
    this.inputs = new Map();
    for (const mark of marks.filter((each) => each.control)) {
      const key = `${mark.control} ${mark.title}`;
      const Input = mark.kind === "Brush" ? BrushView : HandleView;
      const input = previous.get(key) ?? new Input(this.stage, this.root);
      input.show(mark, scales);
      this.inputs.set(key, input);
    }
    setChildren(this.root, [this.surface.canvas, ...[...this.inputs.values()].map((i) => i.root)]);
  }

  destroy() {
    this.surface.observer.disconnect();
  }
}
