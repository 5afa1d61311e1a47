/** Text on marks. A label stays inside its panel, and steps aside from those before it. */

import { FONT, clamp } from "./dom.js";

/** @import {Pen} from "./marks.js" */
/** @import {Pair, Part} from "./types.js" */

/** @type {Record<string, Pair>} */
const SIDES = { centre: [0, 0], left: [-1, 0], right: [1, 0], above: [0, -1], below: [0, 1] };
const LINES_ASIDE = [0, 1, -1, 2, -2, 3, -3];

/**
 * @param {{mark: Part, at: Pair, side: string}[]} labels
 * @param {Pen} pen
 */
export function drawLabels(labels, { context, x, y, theme }) {
  /** @type {{px: number, py: number, width: number}[]} */
  const taken = [];
  context.setLineDash([]);
  context.textAlign = "center";
  context.strokeStyle = theme.colour("paper", 0.85);
  context.lineWidth = 4;
  for (const { mark, at, side } of labels) {
    const placed = mark.kind === "Label";
    const text = placed ? mark.text : mark.label;
    if (!text || !mark.opacity || !Number.isFinite(at[0] + at[1])) continue;
    const size = theme.type * (placed ? mark.size : 1.05);
    context.font = `${placed ? 500 : 600} ${size}px ${FONT}`;
    const width = context.measureText(text).width + 8;
    const height = 1.2 * size;
    const [dx, dy] = SIDES[side];
    const px = clamp(at[0] + (dx * (width + 4)) / 2, x.from + width / 2, x.to - width / 2);
    const home = at[1] + (dy * (height + 4)) / 2;
    const spots = LINES_ASIDE.map((lines) =>
      clamp(home + lines * height, y.to + height / 2, y.from - height / 2),
    );
    /** @param {number} spot */
    const isFree = (spot) =>
      taken.every(
        (other) =>
          Math.abs(other.px - px) > (other.width + width) / 2 - 4 ||
          Math.abs(other.py - spot) > 0.9 * height,
      );
    const py = (placed ? undefined : spots.find(isFree)) ?? spots[0];
    taken.push({ px, py, width });
    context.globalAlpha = placed ? mark.opacity : 1;
    context.fillStyle = theme.colour(mark.role);
    if (mark.role !== "paper") context.strokeText(text, px, py);
    context.fillText(text, px, py);
  }
}
