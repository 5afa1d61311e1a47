/** A three-dimensional panel: the same marks as on a plane, turned into Plotly's traces. */

import { FONT, clamp } from "./dom.js";
import { ARROWS } from "./handle.js";
import { FigureView } from "./plot.js";
import { flat } from "./wire.js";

/** @import {Theme} from "./dom.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Pair, Part} from "./types.js" */

/** @type {Record<string, string>} */
const SYMBOLS = { ring: "circle-open", triangle: "diamond-open", cross: "x" };
const KEY_RADIANS = 0.15;

/** Split rows of three numbers into three lists. @param {ArrayLike<number>} numbers */
function columns(numbers) {
  return [0, 1, 2].map((axis) =>
    Array.from({ length: numbers.length / 3 }, (_, i) => numbers[3 * i + axis]),
  );
}

/** Sticks as one broken line. @param {Part} mark */
function sticks(mark) {
  const [starts, ends] = [columns(flat(mark.start)), columns(flat(mark.end))];
  return ends.map((end, axis) => end.flatMap((v, i) => [starts[axis][i] ?? starts[axis][0], v, NaN]));
}

/** @param {Part} mark @param {Theme} theme */
function trace(mark, theme) {
  const color = theme.colour(mark.role);
  const [x, y, z] = mark.at ? columns(flat(mark.at)) : sticks(mark);
  const shared = { x, y, z, opacity: mark.opacity, hoverinfo: "skip" };
  if (mark.kind === "Surface") {
    const [i, j, k] = columns(flat(mark.faces));
    return { ...shared, type: "mesh3d", i, j, k, color, lighting: { ambient: 1, diffuse: 0 } };
  }
  if (mark.kind === "Points") {
    const symbol = SYMBOLS[mark.shape] ?? mark.shape;
    // See-through markers come out hollow, so they are paled instead.
    const marker = { color: theme.blend(mark.role, mark.opacity), symbol, size: flat(mark.size)[0] };
    return { ...shared, opacity: mark.opacity && 1, type: "scatter3d", mode: "markers", marker };
  }
  const width = mark.width * (mark.kind === "Arrow" ? 3 : 2);
  const line = { color, width, dash: mark.dashed ? "dash" : "solid" };
  return { ...shared, type: "scatter3d", mode: "lines", line };
}

/** @param {Part} mark @param {Theme} theme */
function annotation(mark, theme) {
  const numbers = [...flat(mark.at ?? mark.end)];
  const [x, y, z] = numbers.slice(-3);
  const text = (mark.text || mark.label).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const font = { family: FONT, size: 1.1 * theme.type, weight: 600, color: theme.colour(mark.role) };
  const bgcolor = theme.colour("paper", 0.7);
  return { x, y, z, text, font, bgcolor, showarrow: false, yshift: 0.8 * theme.type };
}

export class SpaceView extends FigureView {
  /** @param {Stage} stage */
  constructor(stage) {
    super(stage);
    this.root.tabIndex = 0;
    this.root.ariaRoleDescription = "3-D picture; the arrow keys turn it";
    /** @type {Pair | null} A turn that the keyboard asked for: around, and up. */
    this.turn = null;
    this.root.onkeydown = (event) => {
      if (!(event.key in ARROWS) || !this.panel) return;
      event.preventDefault();
      this.turn = ARROWS[event.key];
      this.paint(this.panel);
    };
  }

  /** @param {Part} panel */
  turnedCamera(panel) {
    // Plotly fits a scene to the panel's height, so a narrow panel needs a step back.
    const { width, height } = this.size ?? this.root.getBoundingClientRect();
    const back = Math.max(1, (1.25 * height) / width);
    const first = { eye: { x: back * panel.eye[0], y: back * panel.eye[1], z: back * panel.eye[2] } };
    const camera = this.camera() ?? { ...first, center: { x: 0, y: 0, z: -0.12 } };
    if (!this.turn) return camera;
    const { x, y, z } = camera.eye;
    const around = Math.atan2(y, x) - this.turn[0] * KEY_RADIANS;
    const tilt = Math.atan2(z, Math.hypot(x, y)) + this.turn[1] * KEY_RADIANS;
    const [distance, up] = [Math.hypot(x, y, z), clamp(tilt, -1.5, 1.5)];
    const level = distance * Math.cos(up);
    this.turn = null;
    const eye = { x: level * Math.cos(around), y: level * Math.sin(around) };
    return { ...camera, eye: { ...eye, z: distance * Math.sin(up) } };
  }

  /** @override @param {Part} panel */
  figure(panel) {
    const { theme } = this;
    /** @type {Part[]} */
    const marks = panel.marks;
    /** @param {string} text */
    const axis = (text) => ({
      title: { text, font: { color: theme.colour("muted") } },
      range: [-panel.reach, panel.reach],
      showticklabels: false,
      showspikes: false,
      showbackground: false,
      zeroline: false,
      nticks: 5,
      gridcolor: theme.blend("ink", 0.16),
    });
    const [xaxis, yaxis, zaxis] = panel.labels.map(axis);
    const labelled = marks.filter((mark) => mark.opacity && (mark.text || mark.label));
    const scene = {
      xaxis,
      yaxis,
      zaxis,
      aspectmode: "cube",
      dragmode: "turntable",
      hovermode: false,
      camera: this.turnedCamera(panel),
      annotations: labelled.map((mark) => annotation(mark, theme)),
    };
    return {
      data: marks.filter((mark) => mark.kind !== "Label").map((mark) => trace(mark, theme)),
      layout: { scene, showlegend: false, margin: { l: 0, r: 0, t: 0, b: 0 } },
      config: { displayModeBar: false, plotGlPixelRatio: devicePixelRatio },
    };
  }
}
