/** The buttons that every stage has. */

import { button, element } from "./dom.js";

/** @import {Stage} from "./stage.js" */

export class Toolbar {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.newSample = button("New sample", () => stage.state.newSample());
    const reset = button("Reset", () => {
      stage.controls.playback.stop();
      stage.state.reset();
    });
    this.root = element("div", { class: "toolbar" }, reset, this.newSample);
  }

  show() {
    this.newSample.hidden = !this.stage.state.answer.names.includes("seed");
  }
}
