/** The buttons that every stage has. */

import { button, element } from "./dom.js";

/** @import {Stage} from "./stage.js" */

export class Toolbar {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const reset = () => {
      stage.controls.playback.stop();
      stage.state.reset();
    };
    const save = async () => (await import("./snapshot.js")).savePicture(stage);
    this.newSample = button("New sample", () => stage.state.newSample(), { "aria-keyshortcuts": "N" });
    this.root = element(
      "div",
      { class: "toolbar" },
      button("Reset", reset, { "aria-keyshortcuts": "R" }),
      this.newSample,
      button("Save picture", save),
    );
  }

  show() {
    this.newSample.hidden = !this.stage.state.answer.names.includes("seed");
  }
}
