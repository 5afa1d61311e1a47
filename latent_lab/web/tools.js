/** The tools in the menu bar, and the keys that work on every page. */

import { isPresenting } from "./navigation.js";
import { showView, toggleProjector, turnSlide } from "./projector.js";
import { share } from "./share.js";

/** @param {string} name */
function dialog(name) {
  return /** @type {HTMLDialogElement} */ (document.querySelector(`dialog.${name}`));
}

function closeDialogs() {
  for (const each of document.querySelectorAll("dialog")) each.close();
}

/** @type {Record<string, () => void>} */
const TOOLS = {
  projector: toggleProjector,
  share: () => share(dialog("share")),
  keys: () => dialog("keys").showModal(),
  close: closeDialogs,
};

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (target.matches("dialog")) return closeDialogs(); // its backdrop
  TOOLS[target.closest("[data-tool]")?.getAttribute("data-tool") ?? ""]?.();
});

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isPresenting() && /^Page(Up|Down)$/.test(event.key)) {
    event.preventDefault();
    event.stopPropagation();
    closeDialogs();
    return turnSlide(event.key === "PageDown" ? 1 : -1);
  }
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") return showView();
  const typing = 'textarea, select, input:not([type="range"], [type="checkbox"])';
  if (/** @type {Element} */ (event.target).matches(typing)) return;
  // Each key belongs to a button, which says so to screen readers too.
  const key = CSS.escape(event.key.toUpperCase());
  /** @type {HTMLElement | null} */
  const owner = document.querySelector(`[aria-keyshortcuts="${key}"]:not([hidden])`);
  if (!owner) return;
  event.preventDefault();
  event.stopPropagation(); // Streamlit has keys of its own
  owner.click();
}

addEventListener("keydown", onKey, { capture: true });
