/** A canvas that fills its box at the screen's resolution, and asks for a redraw on resizing. */

import { element } from "./dom.js";

export class FittedCanvas {
  /** @type {WeakMap<Element, FittedCanvas>} */
  static of = new WeakMap();

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.canvas = element("canvas", { role: "img" });
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.width = this.height = 0;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      this.setDensity(devicePixelRatio);
    });
    this.redraw = redraw;
    this.observer.observe(this.canvas);
    FittedCanvas.of.set(this.canvas, this);
  }

  /** @param {number} density Dots to a CSS pixel. */
  setDensity(density) {
    this.canvas.width = Math.round(this.width * density);
    this.canvas.height = Math.round(this.height * density);
    this.redraw();
  }

  /** Draw more finely for a moment. @param {number} density @param {() => void} use */
  atDensity(density, use) {
    this.setDensity(density);
    use();
    this.setDensity(devicePixelRatio);
  }

  /** A blank context that measures in CSS pixels. */
  clear() {
    this.context.reset();
    this.context.scale(this.canvas.width / this.width, this.canvas.height / this.height);
    return this.context;
  }
}
