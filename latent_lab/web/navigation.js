/** Moving between pages without reloading, so that a visitor's uploads stay with them. */

const HOME = new URL("..", import.meta.url);
const LONGEST_WAIT = 500; // milliseconds
let postponed = 0;

export function isPresenting() {
  return new URLSearchParams(location.search).get("present") === "1";
}

/** The address of the picture as it is now. A stage writes it only when the hand rests. */
export function currentLink() {
  dispatchEvent(new Event("link-wanted"));
  return new URL(location.href);
}

/** @param {string} href */
export function visit(href, deadline = performance.now() + LONGEST_WAIT) {
  clearTimeout(postponed);
  // A stage's request that is sent after the move would draw into the wrong page.
  if (document.querySelector("[data-waiting]") && performance.now() < deadline) {
    postponed = setTimeout(() => visit(href, deadline), 20);
    return;
  }
  currentLink(); // so that the back button returns to the same picture
  const address = new URL(href);
  if (isPresenting()) address.searchParams.set("present", "1");
  history.pushState({}, "", address);
  // Streamlit opens the page in the address bar when the history moves.
  dispatchEvent(new PopStateEvent("popstate"));
  document.querySelector(".stMain")?.scrollTo(0, 0);
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = /** @type {HTMLAnchorElement | null} */ (target.closest("a[href]:not([download])"));
  for (const menu of document.querySelectorAll(".menu details[open]")) {
    if (link || !menu.contains(target)) menu.removeAttribute("open");
  }
  const isPlainClick = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlainClick || link.hash || !link.href.startsWith(HOME.href)) return;
  event.preventDefault();
  visit(link.href);
});
