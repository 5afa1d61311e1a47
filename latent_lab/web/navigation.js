/** Moving between pages without reloading, so that a visitor's uploads stay with them. */

const HOME = new URL("..", import.meta.url);

export function isPresenting() {
  return new URLSearchParams(location.search).get("present") === "1";
}

/** @param {string} href */
export function visit(href) {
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
