/** Show our own HTML: typeset its formulas, and take the answer to its prediction. */

import { whenReconnected } from "./connection.js";
import { element } from "./dom.js";
import { typeset } from "./math.js";
import { noteRevealed } from "./projector.js";
import "./tools.js";

/** @import {Component} from "./types.js" */

/** Folded notes are typeset when they open. @param {HTMLElement} root */
function typesetVisible(root) {
  for (const formula of root.querySelectorAll(".math:not(.set)")) {
    if (formula.closest("details:not([open])")) continue;
    const isBlock = formula.classList.contains("block");
    formula.classList.add("set");
    if (isBlock) formula.setAttribute("tabindex", "0"); // it may scroll sideways
    typeset(/** @type {HTMLElement} */ (formula), formula.textContent ?? "", isBlock);
  }
}

/** An answer shows the reason for every option, and opens the explanation. @param {MouseEvent} event */
function commit(event) {
  const option = /** @type {Element} */ (event.target).closest(".prediction button");
  const prediction = option?.closest(".prediction:not(.revealed)");
  if (!option || !prediction) return;
  option.ariaPressed = "true";
  prediction.classList.add("revealed");
  prediction.parentElement?.querySelector("details")?.setAttribute("open", "");
  noteRevealed();
}

/** @type {WeakMap<HTMLElement, {root: HTMLElement, html: string}>} */
const shown = new WeakMap();

/** A restarted server knows nothing of this page until it is asked to run all of it. */
let runPage = () => {};
whenReconnected(() => runPage());

/** @param {Component} component */
export default function mount({ data: { html }, parentElement, setStateValue }) {
  runPage = () => setStateValue("reconnected", Date.now());
  const previous = shown.get(parentElement);
  if (previous?.html === html) return;
  const root = element("div", { class: "prose" });
  root.innerHTML = html;
  root.onclick = commit;
  root.addEventListener("toggle", () => typesetVisible(root), true);
  typesetVisible(root);
  previous?.root.remove();
  parentElement.append(root);
  shown.set(parentElement, { root, html });
}
