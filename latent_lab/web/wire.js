/** Read what latent_lab/stage/wire.py wrote, and pick the current frame out of it. */

/** @import {Answer, Grid} from "./types.js" */

/**
 * @param {Uint8Array} received
 * @returns {Answer}
 */
export function decode(received) {
  const { buffer } = new Uint8Array(received); // a copy, because floats must be aligned
  const length = new DataView(buffer).getUint32(0, true);
  /** @param {any} part */
  const attach = (part) => {
    if (part?.kind === "Array") {
      const size = part.shape.reduce(multiply, 1);
      part.data = new (part.bytes ? Uint8Array : Float32Array)(buffer, 4 + length + part.at, size);
    } else if (typeof part === "object" && part) Object.values(part).forEach(attach);
    return part;
  };
  return attach(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))));
}

/** @param {number} a @param {number} b */
function multiply(a, b) {
  return a * b;
}

/**
 * Item i along the first axis of a list or a grid.
 * @param {Grid | any[]} values
 * @param {number} i
 * @returns {any}
 */
export function item(values, i) {
  if (Array.isArray(values)) return values[i];
  const shape = values.shape.slice(1);
  if (!shape.length) return values.data[i];
  const size = shape.reduce(multiply, 1);
  return { kind: "Array", shape, data: values.data.subarray(i * size, (i + 1) * size) };
}

/**
 * A copy of `part` in which every Frames is replaced by its current value.
 * @param {any} part
 * @param {(scrubber: string) => number} indexOf
 * @returns {any}
 */
export function atFrame(part, indexOf) {
  if (typeof part !== "object" || !part || part.kind === "Array") return part;
  if (Array.isArray(part)) return part.map((each) => atFrame(each, indexOf));
  if (part.kind === "Frames") {
    let value = part.values;
    for (const name of part.over) value = item(value, indexOf(name));
    return atFrame(value, indexOf);
  }
  /** @type {Record<string, unknown>} */
  const copy = {};
  for (const field in part) copy[field] = atFrame(part[field], indexOf);
  return copy;
}

/**
 * All the numbers of a grid, a nested list or a single number, in order.
 * @param {any} values
 * @returns {ArrayLike<number> & Iterable<number>}
 */
export function flat(values) {
  if (values.kind === "Array") return values.data;
  return Array.isArray(values) ? values.flatMap((each) => [...flat(each)]) : [values];
}

/**
 * Grids as nested lists, which is how Plotly wants them.
 * @param {Grid} grid
 * @returns {any[]}
 */
export function nested(grid) {
  if (grid.shape.length === 1) return [...grid.data];
  return Array.from({ length: grid.shape[0] }, (_, i) => nested(item(grid, i)));
}

/**
 * A number as it stands in a link.
 * @param {number} value
 */
export function asText(value, digits = 6) {
  return String(Number(value.toPrecision(digits)));
}
