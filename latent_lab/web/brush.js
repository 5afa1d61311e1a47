/** A grid whose cells are switched by painting, or with the arrow keys and the space bar. */

import { clamp, element } from "./dom.js";
import { ARROWS, onDrag } from "./handle.js";

/** @import {Scales} from "./scale.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Pair, Part} from "./types.js" */

export class BrushView {
  /** @param {Stage} stage */
  constructor(stage) {
    this.state = stage.state;
    this.cursor = element("i");
    this.root = element("button", { type: "button", class: "brush" }, this.cursor);
    /** @type {Part} */
    this.mark = { kind: "Brush" };
    this.cell = 0;
    let ink = "1";
    onDrag(this.root, this.root, ([px, py], isPress) => {
      const [rows, columns] = this.mark.mask.shape;
      const { clientWidth, clientHeight } = this.root;
      this.point([Math.floor((px / clientWidth) * columns), Math.floor((py / clientHeight) * rows)]);
      if (isPress) ink = this.opposite();
      this.paint(ink);
    });
    this.root.onkeydown = (event) => {
      const columns = this.mark.mask.shape[1];
      if (event.key in ARROWS) {
        const [dx, dy] = ARROWS[event.key];
        this.point([(this.cell % columns) + dx, Math.floor(this.cell / columns) + dy]);
      } else if (event.key === " " || event.key === "Enter") this.paint(this.opposite());
      else return;
      event.preventDefault();
    };
  }

  /** @param {Part} mark @param {Scales} scales */
  show(mark, { x, y }) {
    this.mark = mark;
    const [left, top] = [x.pixel(mark.box[0]), y.pixel(mark.box[3])];
    const [width, height] = [x.pixel(mark.box[2]) - left, y.pixel(mark.box[1]) - top];
    const [rows, columns] = mark.mask.shape;
    this.root.dataset.handle = mark.control;
    this.root.ariaLabel = `${mark.title}: arrow keys move, and the space bar switches a cell`;
    this.root.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    Object.assign(this.cursor.style, { width: `${100 / columns}%`, height: `${100 / rows}%` });
  }

  /** @param {Pair} cell */
  point([column, row]) {
    const [rows, columns] = this.mark.mask.shape;
    [column, row] = [clamp(column, 0, columns - 1), clamp(row, 0, rows - 1)];
    this.cell = row * columns + column;
    this.cursor.style.translate = `${100 * column}% ${100 * row}%`;
  }

  /** @returns {string[]} */
  cells() {
    return [...(this.state.values[this.mark.control] ?? this.mark.mask.data.join(""))];
  }

  opposite() {
    return this.cells()[this.cell] === "1" ? "0" : "1";
  }

  /** @param {string} ink */
  paint(ink) {
    const cells = this.cells();
    if (cells[this.cell] === ink) return;
    cells[this.cell] = ink;
    this.state.set({ [this.mark.control]: cells.join("") });
  }
}
