/** The live formula and the readouts. */

import { clamp, element, setChildren, setText } from "./dom.js";
import { typeset } from "./math.js";

/** @import {Part} from "./types.js" */

export class Formula {
  root = element("div", { class: "formula", tabindex: "0", role: "group", "aria-label": "Formula" });

  constructor() {
    // At any one width the strip only grows, so that the picture above it does not bounce.
    let width = 0;
    new ResizeObserver(([{ borderBoxSize }]) => {
      const { inlineSize, blockSize } = borderBoxSize[0];
      const tallest = !width || inlineSize === width ? blockSize : 0;
      width = inlineSize;
      requestAnimationFrame(() => this.root.style.setProperty("--tallest", `${tallest}px`));
    }).observe(this.root);
  }

  /** @param {string[]} pieces */
  show(pieces) {
    const spans = pieces.map((tex, i) => {
      const span = /** @type {HTMLElement} */ (this.root.children[i] ?? element("span"));
      if (span.dataset.tex !== tex) typeset(span, (span.dataset.tex = tex));
      return span;
    });
    setChildren(this.root, spans);
    this.root.hidden = !spans.length;
  }
}

export class Readouts {
  root = element("dl", { class: "readouts" });

  /** @param {Part[]} readouts */
  show(readouts) {
    const rows = readouts.map((readout, i) => {
      const row = /** @type {HTMLElement} */ (
        this.root.children[i] ?? element("div", {}, element("dt"), element("dd"))
      );
      setText(row.children[0], readout.label);
      setText(row.children[1], readout.value);
      row.className = `role-${readout.role}${readout.meter === null ? "" : " metered"}`;
      row.style.setProperty("--meter", `${100 * clamp(readout.meter ?? 0, 0, 1)}%`);
      return row;
    });
    setChildren(this.root, rows);
  }
}
