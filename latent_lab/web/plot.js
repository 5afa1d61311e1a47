/** Panels that Plotly draws. It is large, so only the pages that use it fetch it. */

import { FONT, element } from "./dom.js";
import { nested } from "./wire.js";

/** @import {Stage} from "./stage.js" */
/** @import {Part} from "./types.js" */

/** @type {Promise<any> | undefined} */
let loading;

export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = element("script", { src: new URL("plotly.js", import.meta.url).href });
    script.onload = () => resolve(/** @type {any} */ (window).Plotly);
    script.onerror = (error) => {
      loading = undefined;
      reject(error);
    };
    document.head.append(script);
  });
  return loading;
}

export class FigureView {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.theme = stage.theme;
    /** @type {any} Plotly hangs its figure on this element. */
    this.graph = element("div", { class: "graph" });
    this.root = element("div", { class: "plot", role: "group" }, this.graph);
    /** @type {Part | null} */
    this.panel = null;
    /** @type {Promise<void> | null} The drawing that has not begun yet. */
    this.next = null;
    this.drawn = Promise.resolve();
    /** @type {{width: number, height: number} | null} */
    this.size = null;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: contentRect.width, height: contentRect.height };
      this.theme.refresh();
      if (this.panel) this.paint(this.panel);
    });
    this.observer.observe(this.root);
  }

  /** Plotly draws one figure at a time, and skips any that a later one overtakes. @param {Part} panel */
  paint(panel) {
    this.panel = panel;
    this.stage.describe(this.root, panel);
    this.next ??= this.drawn.then(loadPlotly).then(async (Plotly) => {
      this.next = null;
      if (!this.panel || !this.root.isConnected) return;
      const { data, layout, config } = this.figure(this.panel);
      const font = { family: FONT, size: this.theme.type, color: this.theme.colour("ink") };
      const clear = "rgba(0,0,0,0)";
      const size = this.size ?? { width: this.root.clientWidth, height: this.root.clientHeight };
      await Plotly.react(
        this.graph,
        data,
        { font, paper_bgcolor: clear, plot_bgcolor: clear, ...layout, ...size },
        { displaylogo: false, showSendToCloud: false, scrollZoom: false, ...config },
      );
    });
    this.drawn = this.next.catch(reportError);
    return this.next;
  }

  /** The camera as the visitor left it, which Plotly would otherwise forget. */
  camera() {
    return this.graph._fullLayout?.scene?._scene?.getCamera();
  }

  /** @param {Part} panel @returns {{data: any[], layout: any, config?: object}} */
  figure(panel) {
    const { data, layout } = this.plain({ data: panel.data, layout: panel.layout });
    if (layout.scene) layout.scene.camera = this.camera() ?? layout.scene.camera;
    return { data, layout, config: { toImageButtonOptions: { format: "svg", filename: "figure" } } };
  }

  /** Lists for grids, and real colours for the names of roles. @param {any} part @returns {any} */
  plain(part, field = "") {
    if (typeof part === "string" && /colou?r/.test(field)) {
      const [, role, opacity] = /^var\(--(\w+)\)(?:\/([\d.]+))?$/.exec(part) ?? [];
      return role ? this.theme.colour(role, Number(opacity ?? 1)) : part;
    }
    if (typeof part !== "object" || !part) return part;
    if (part.kind === "Array") return nested(part);
    if (Array.isArray(part)) return part.map((each) => this.plain(each, field));
    return Object.fromEntries(Object.entries(part).map(([key, x]) => [key, this.plain(x, key)]));
  }

  destroy() {
    this.observer.disconnect();
    this.panel = null;
    loading?.then((Plotly) => Plotly.purge(this.graph));
  }
}
