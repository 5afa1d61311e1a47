/** Grids of values: matrices, digits, maps and spectrograms. */

import { FONT } from "./dom.js";

/** @import {Theme} from "./dom.js" */
/** @import {Pen} from "./marks.js" */
/** @import {Grid, Part} from "./types.js" */

const NUMBERED_STRENGTH = 0.55; // pale enough for ink to read on every cell

const scratch = document.createElement("canvas");

/**
 * A canvas with one pixel for each cell. It is reused, so draw it before the next call.
 * @param {Grid} values
 * @param {{role: string, limit: number, negative?: string, grey?: boolean}} style
 * @param {Theme} theme
 */
export function rasterise(values, { role, limit, negative = role, grey }, theme) {
  [scratch.height, scratch.width] = values.shape;
  const image = new ImageData(scratch.width, scratch.height);
  const [above, below] = [theme.rgb(role), theme.rgb(negative)];
  values.data.forEach((value, i) => {
    const level = (255 * value) / limit;
    const colour = value < 0 ? below : above;
    for (let c = 0; c < 3; c++) image.data[4 * i + c] = grey ? level : colour[c];
    image.data[4 * i + 3] = grey ? (Number.isNaN(value) ? 0 : 255) : Math.abs(level);
  });
  scratch.getContext("2d")?.putImageData(image, 0, 0);
  return scratch;
}

/** @param {Part} mark @param {Pen} pen @returns {import("./marks.js").Anchor} */
export function drawImage(mark, { context, x, y, theme }) {
  const [left, top] = [x.pixel(mark.box[0]), y.pixel(mark.box[3])];
  const [width, height] = [x.pixel(mark.box[2]) - left, y.pixel(mark.box[1]) - top];
  const [rows, columns] = mark.values.shape;
  const [cellWidth, cellHeight] = [width / columns, height / rows];
  const size = Math.min(1.15 * theme.type, cellWidth / (0.55 * mark.digits + 1.8), cellHeight / 1.2);
  const numbered = mark.digits !== null && size >= 9;

  context.imageSmoothingEnabled = mark.smooth;
  context.globalAlpha *= numbered ? NUMBERED_STRENGTH : 1;
  context.drawImage(rasterise(mark.values, /** @type {any} */ (mark), theme), left, top, width, height);
  context.globalAlpha = mark.opacity;
  context.strokeStyle = theme.colour("ink", 0.14);
  context.strokeRect(left, top, width, height);
  if (numbered) {
    context.font = `${size}px ${FONT}`;
    context.textAlign = "center";
    context.fillStyle = theme.colour("ink");
    mark.values.data.forEach((/** @type {number} */ value, /** @type {number} */ i) => {
      const px = left + (i % columns) * cellWidth;
      const py = top + Math.floor(i / columns) * cellHeight;
      const text = Math.abs(value).toFixed(mark.digits);
      context.strokeRect(px, py, cellWidth, cellHeight);
      if (Number.isNaN(value)) return;
      const sign = value < 0 && Number(text) ? "−" : "";
      context.fillText(sign + text, px + cellWidth / 2, py + cellHeight / 2, cellWidth - 4);
    });
  }
  return { at: [left + width / 2, top], side: "above" };
}
