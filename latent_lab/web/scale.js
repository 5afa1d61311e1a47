/** From a panel's units to pixels, and the axes that show it. */

/** @import {Theme} from "./dom.js" */
/** @import {Part} from "./types.js" */

export class Scale {
  /** @param {Part} axis @param {number} from @param {number} to Pixels of its two ends. */
  constructor(axis, from, to) {
    this.axis = axis;
    this.from = from;
    this.to = to;
    this.low = this.warp(axis.low);
    this.high = this.warp(axis.high);
  }

  /** @param {number} value */
  warp(value) {
    return this.axis.log ? Math.log10(Math.max(value, 1e-300)) : value;
  }

  get pixelsPerUnit() {
    return Math.abs((this.to - this.from) / (this.high - this.low));
  }

  /** Show more to both sides, until one unit takes this many pixels. @param {number} pixels */
  widen(pixels) {
    const extra = ((this.high - this.low) * (this.pixelsPerUnit / pixels - 1)) / 2;
    this.low -= extra;
    this.high += extra;
  }

  /** @param {number} value */
  pixel(value) {
    const along = (this.warp(value) - this.low) / (this.high - this.low);
    return this.from + along * (this.to - this.from);
  }

  /** @param {number} pixel */
  value(pixel) {
    const warped = this.low + ((pixel - this.from) / (this.to - this.from)) * (this.high - this.low);
    return this.axis.log ? 10 ** warped : warped;
  }

  /** @param {number} spacing The least room for one tick. @returns {[number, string][]} */
  ticks(spacing) {
    if (this.axis.ticks) return this.axis.ticks;
    const rough = spacing / this.pixelsPerUnit;
    const power = 10 ** Math.floor(Math.log10(rough));
    const round = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
    const step = this.axis.log ? Math.ceil(rough) : round;
    const first = Math.ceil(Math.min(this.low, this.high) / step - 1e-6);
    const last = Math.floor(Math.max(this.low, this.high) / step + 1e-6);
    return Array.from({ length: last - first + 1 }, (_, i) => {
      const value = this.axis.log ? 10 ** ((first + i) * step) : (first + i) * step;
      return [value, tickText(value)];
    });
  }
}

/** @param {number} value */
function tickText(value) {
  const rounded = Number(value.toPrecision(6));
  const isLong = rounded !== 0 && Math.abs(Math.log10(Math.abs(rounded))) > 4.5;
  return (isLong ? rounded.toExponential().replace("+", "") : String(rounded)).replaceAll("-", "−");
}

/** @typedef {{x: Scale, y: Scale}} Scales */

/**
 * Leave room for the axes, and give a plane one scale in both directions.
 * @param {CanvasRenderingContext2D} context
 * @param {Part} panel
 * @param {number} width
 * @param {number} height
 * @param {number} type The size of type.
 * @returns {Scales}
 */
export function fitScales(context, panel, width, height, type) {
  const bare = panel.kind === "Picture";
  /** @param {Part} axis */
  const titleRoom = (axis) => (bare || !axis.label ? 2 : 1.5 * type);
  const bottom = titleRoom(panel.x) + (bare || panel.x.ticks?.length === 0 ? 0 : 1.3 * type);
  const y = new Scale(panel.y, height - bottom, bare ? 2 : 0.45 * type);
  const widths = y.ticks(2.6 * type).map(([, text]) => context.measureText(text).width + 4);
  const left = titleRoom(panel.y) + (bare || !widths.length ? 0 : Math.max(1.6 * type, ...widths));
  const x = new Scale(panel.x, left, width - (bare ? 2 : 0.6 * type));
  if (panel.kind !== "Chart") {
    const pixels = Math.min(x.pixelsPerUnit, y.pixelsPerUnit);
    x.widen(pixels);
    y.widen(pixels);
  }
  return { x, y };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Part} panel
 * @param {Scales} scales
 * @param {Theme} theme
 */
export function drawAxes(context, panel, { x, y }, theme) {
  const { type } = theme;
  context.fillStyle = theme.colour("ink", 0.03);
  context.fillRect(x.from, y.to, x.to - x.from, y.from - y.to);
  /** @param {number} value @param {Part} axis */
  const gridColour = (value, axis) => theme.colour("ink", value === 0 && !axis.ticks ? 0.22 : 0.07);
  context.textAlign = "center";
  for (const [value, text] of x.ticks((panel.kind === "Plane" ? 2.6 : 3.6) * type)) {
    context.fillStyle = gridColour(value, panel.x);
    context.fillRect(Math.round(x.pixel(value)), y.to, 1, y.from - y.to);
    context.fillStyle = theme.colour("muted");
    const furthest = x.to + 0.6 * type - context.measureText(text).width / 2;
    context.fillText(text, Math.min(x.pixel(value), furthest), y.from + 0.8 * type);
  }
  context.textAlign = "right";
  for (const [value, text] of y.ticks(2.6 * type)) {
    context.fillStyle = gridColour(value, panel.y);
    context.fillRect(x.from, Math.round(y.pixel(value)), x.to - x.from, 1);
    context.fillStyle = theme.colour("muted");
    context.fillText(text, x.from - 4, y.pixel(value));
  }
  context.textAlign = "center";
  context.fillStyle = theme.colour("muted");
  const below = panel.x.ticks?.length === 0 ? 0.8 : 2;
  context.fillText(panel.x.label, (x.from + x.to) / 2, y.from + below * type, x.to - x.from);
  context.save();
  context.translate(0.6 * type, (y.from + y.to) / 2);
  context.rotate(-Math.PI / 2);
  context.fillText(panel.y.label, 0, 0, y.from - y.to);
  context.restore();
}
