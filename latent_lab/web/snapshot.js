/** The stage's picture as one PNG for slides: its panels, with their titles, legends and handles. */

import { FittedCanvas } from "./canvas.js";
import { element, saveFile } from "./dom.js";
import { drawMark } from "./marks.js";
import { loadPlotly } from "./plot.js";

/** @import {Stage} from "./stage.js" */

const DENSITY = 2;
const MARGIN = 12;

/** Plotly's own picture of a figure. @param {any} graph */
async function plotted(graph) {
  const { clientWidth: width, clientHeight: height } = graph;
  const Plotly = await loadPlotly();
  const image = element("img", { src: await Plotly.toImage(graph, { width, height, scale: DENSITY }) });
  await image.decode();
  return image;
}

/** Write each word where the browser has put it. @param {CanvasRenderingContext2D} context @param {Element} holder */
function copyText(context, holder) {
  const { font, color } = getComputedStyle(holder);
  Object.assign(context, { font, fillStyle: color, globalAlpha: 1, textBaseline: "middle" });
  for (const node of [...holder.childNodes].filter((each) => each instanceof Text)) {
    for (const word of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const box = range.getBoundingClientRect();
      context.fillText(word[0], box.left, box.top + 0.55 * box.height);
    }
  }
}

/** The mark that a legend's swatch or a handle stands for. @param {Element} symbol */
function markOf(symbol) {
  const isHandle = symbol.matches(".handle");
  const classes = [...(isHandle ? symbol : /** @type {Element} */ (symbol.parentElement)).classList];
  const role = classes.find((name) => name.startsWith("role-"))?.slice("role-".length);
  const { left, right, top, width, height } = symbol.getBoundingClientRect();
  const [shape, y] = [classes.at(-1), top + height / 2];
  if (shape === "line" || shape === "dashed") {
    const at = [left, y, right, y];
    return { kind: "Path", role, opacity: 1, at, width: 2, dashed: shape === "dashed" };
  }
  const size = width / (isHandle ? 6 : 2);
  return { kind: "Points", role, opacity: 1, at: [left + width / 2, y], size, shape };
}

/** @param {Stage} stage */
export async function savePicture({ layout, theme }) {
  const graphs = [...layout.root.querySelectorAll(".graph")];
  const figures = await Promise.all(graphs.map(plotted));
  const boxes = layout.slots.map((slot) => slot.root.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const sheet = element("canvas");
  sheet.width = DENSITY * (Math.max(...boxes.map((box) => box.right)) + MARGIN - left);
  sheet.height = DENSITY * (Math.max(...boxes.map((box) => box.bottom)) + MARGIN - top);
  const context = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
  context.fillStyle = theme.colour("paper");
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.setTransform(DENSITY, 0, 0, DENSITY, -DENSITY * left, -DENSITY * top);

  /** @param {CanvasImageSource} image @param {Element} place */
  const paste = (image, place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    context.drawImage(image, x, y, width, height);
  };
  graphs.forEach((graph, i) => paste(figures[i], graph));
  for (const canvas of layout.root.querySelectorAll("canvas")) {
    FittedCanvas.of.get(canvas)?.atDensity(DENSITY, () => paste(canvas, canvas));
  }
  for (const holder of layout.root.querySelectorAll(".title, .legend > span, .bar > :is(b, span)")) {
    copyText(context, holder);
  }
  /** @type {any} Places on the screen are pixels already. */
  const same = { pixel: (/** @type {number} */ value) => value };
  for (const symbol of layout.root.querySelectorAll(".legend i, .handle")) {
    drawMark(markOf(symbol), { context, theme, x: same, y: same });
  }
  saveFile(sheet.toDataURL(), `${location.pathname.split("/").at(-1) || "latent-lab"}.png`);
}
