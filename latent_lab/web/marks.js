/** How each mark looks on a canvas. */

import { drawImage } from "./image.js";
import { flat } from "./wire.js";

/** @import {Theme} from "./dom.js" */
/** @import {Scales} from "./scale.js" */
/** @import {Pair, Part} from "./types.js" */
/** @typedef {Scales & {context: CanvasRenderingContext2D, theme: Theme}} Pen */
/** @typedef {{at: Pair, side: string} | undefined} Anchor Where the mark's label belongs. */

/** @type {Record<string, Pair[]>} Corners for a radius of 1. */
const POLYGONS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  triangle: [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
};

/**
 * @param {any} positions
 * @param {Scales} scales
 * @returns {Pair[]}
 */
export function pixels(positions, { x, y }) {
  const numbers = flat(positions);
  /** @type {Pair[]} */
  const pairs = [];
  for (let i = 0; i < numbers.length; i += 2) {
    pairs.push([x.pixel(numbers[i]), y.pixel(numbers[i + 1])]);
  }
  return pairs;
}

/** @param {CanvasRenderingContext2D} context @param {Pair[]} points */
function trace(context, points) {
  let joined = false;
  for (const [px, py] of points) {
    const isGap = !Number.isFinite(px + py);
    if (!isGap) context[joined ? "lineTo" : "moveTo"](px, py);
    joined = !isGap;
  }
}

/** The last point of a line that lies in the panel. @param {Pair[]} points @param {Scales} scales */
function lastInside(points, { x, y }) {
  /** @param {Pair} point */
  const inside = ([px, py]) => px >= x.from && px <= x.to + 1 && py >= y.to - 1 && py <= y.from + 1;
  const STEPS = points.length > 16 ? 1 : 2000;
  for (let i = points.length - 1; i > 0; i--) {
    const [[ax, ay], [bx, by]] = [points[i], points[i - 1]];
    for (let step = 0; step < STEPS; step++) {
      /** @type {Pair} */
      const point = [ax + ((bx - ax) * step) / STEPS, ay + ((by - ay) * step) / STEPS];
      if (inside(point)) return point;
    }
  }
}

/** @type {Record<string, (mark: Part, pen: Pen) => Anchor>} */
export const PAINTERS = {
  Points(mark, pen) {
    const { context } = pen;
    const sizes = flat(mark.size);
    const points = pixels(mark.at, pen);
    context.lineWidth = 1.75;
    points.forEach(([px, py], i) => {
      const r = sizes[i] ?? sizes[0];
      context.beginPath();
      if (mark.shape === "cross") {
        trace(context, [[px - r, py - r], [px + r, py + r]]);
        trace(context, [[px - r, py + r], [px + r, py - r]]);
      } else if (mark.shape in POLYGONS) {
        trace(context, POLYGONS[mark.shape].map(([dx, dy]) => [px + r * dx, py + r * dy]));
      } else context.arc(px, py, r, 0, 2 * Math.PI);
      context[mark.shape === "cross" || mark.shape === "ring" ? "stroke" : "fill"]();
    });
    const last = points.at(-1);
    return last && { at: [last[0], last[1] - sizes[0]], side: "above" };
  },

  Path(mark, pen) {
    const { context } = pen;
    const points = pixels(mark.at, pen);
    trace(context, points);
    if (mark.width) context.stroke();
    context.globalAlpha *= mark.fill;
    if (mark.fill) context.fill();
    const at = mark.label && lastInside(points, pen);
    return at && { at, side: "above" };
  },

  Segments(mark, pen) {
    const ends = pixels(mark.end, pen);
    const starts = pixels(mark.start, pen);
    ends.forEach((end, i) => trace(pen.context, [starts[i] ?? starts[0], end]));
    pen.context.stroke();
    const [start, end] = [starts.at(-1), ends.at(-1)];
    return start && end && { at: [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2], side: "right" };
  },

  Arrow(mark, pen) {
    const { context } = pen;
    const [[ax, ay]] = pixels(mark.start, pen);
    const [[bx, by]] = pixels(mark.end, pen);
    const length = Math.hypot(bx - ax, by - ay);
    const head = Math.min(6 + 2.6 * mark.width, length);
    const [ux, uy] = length ? [((bx - ax) / length) * head, ((by - ay) / length) * head] : [0, 0];
    trace(context, [[ax, ay], [bx - 0.9 * ux, by - 0.9 * uy]]);
    context.stroke();
    context.beginPath();
    const [wx, wy] = [-0.42 * uy, 0.42 * ux];
    trace(context, [[bx, by], [bx - ux + wx, by - uy + wy], [bx - ux - wx, by - uy - wy]]);
    context.fill();
    const isLevel = Math.abs(ux) > Math.abs(uy);
    const side = isLevel ? (ux > 0 ? "right" : "left") : uy > 0 ? "below" : "above";
    return { at: [bx + 0.4 * ux, by + 0.4 * uy], side };
  },

  Rule(mark, { context, x, y }) {
    const upright = mark.x !== null;
    const [px, py] = upright ? [x.pixel(mark.x), y.to] : [x.to, y.pixel(mark.y)];
    trace(context, [upright ? [px, y.from] : [x.from, py], [px, py]]);
    context.stroke();
    return { at: [px, py], side: upright ? "right" : "above" };
  },

  Bars(mark, { context, x, y }) {
    const [centres, tops, bases] = [flat(mark.x), flat(mark.top), flat(mark.base)];
    const width = Math.max(1, mark.width * x.pixelsPerUnit);
    for (let i = 0; i < centres.length; i++) {
      const [top, base] = [y.pixel(tops[i] ?? tops[0]), y.pixel(bases[i] ?? bases[0])];
      context.fillRect(x.pixel(centres[i]) - width / 2, top, width, base - top);
    }
    return { at: [x.pixel(centres[0]), y.pixel(tops[0])], side: "above" };
  },

  Label: (mark, pen) => ({ at: pixels(mark.at, pen)[0], side: mark.side }),

  Image: drawImage,

  Handle(mark, pen) {
    const [[px, py]] = pixels(mark.at, pen);
    return { at: [px, py - 0.8 * pen.theme.type], side: "above" };
  },

  Brush: () => undefined,
};

/** @param {Part} mark */
function multiplied(mark) {
  const [a, b, c, d] = flat(mark.matrix);
  const [dx, dy] = mark.shift ? flat(mark.shift) : [0, 0];
  const copy = { ...mark };
  for (const field of ["at", "start", "end"].filter((each) => mark[each])) {
    const old = flat(mark[field]);
    const data = new Float32Array(old.length);
    for (let i = 0; i < old.length; i += 2) {
      data[i] = a * old[i] + b * old[i + 1] + dx;
      data[i + 1] = c * old[i] + d * old[i + 1] + dy;
    }
    copy[field] = { kind: "Array", data };
  }
  return copy;
}

/** @param {Part} mark @param {Pen} pen */
export function drawMark(mark, pen) {
  const { context, theme } = pen;
  context.fillStyle = context.strokeStyle = theme.colour(mark.role);
  context.globalAlpha = mark.opacity;
  context.lineWidth = mark.width || 1;
  context.setLineDash(mark.dashed ? [3 + 1.5 * mark.width, 3 + 1.5 * mark.width] : []);
  context.beginPath();
  return PAINTERS[mark.kind](mark.matrix ? multiplied(mark) : mark, pen);
}
