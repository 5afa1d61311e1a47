/** The projector view, and the slides that a clicker moves through in it. */

import { currentLink, isPresenting, visit } from "./navigation.js";

const SLIDES = ["stage", "predict", "reveal"];
const { dataset } = document.documentElement;

/** Follow the address. A page always opens on its stage. */
export function showView() {
  if (isPresenting()) dataset.slide = SLIDES[0];
  else delete dataset.slide;
}

export function toggleProjector() {
  const address = currentLink();
  if (isPresenting()) address.searchParams.delete("present");
  else address.searchParams.set("present", "1");
  history.replaceState(history.state, "", address);
  document.querySelector(".stMain")?.scrollTo(0, 0);
  showView();
}

/** @param {1 | -1} by */
export function turnSlide(by) {
  const prediction = document.querySelector(".prediction");
  const slide = prediction && SLIDES[SLIDES.indexOf(dataset.slide ?? "") + by];
  if (slide) {
    dataset.slide = slide;
    prediction.classList.toggle("revealed", slide === "reveal");
    return;
  }
  /** @type {HTMLAnchorElement | null} */
  const neighbour = document.querySelector(`.menu [rel="${by > 0 ? "next" : "prev"}"]`);
  if (neighbour && neighbour.pathname !== location.pathname) visit(neighbour.href);
}

/** An answer that is clicked on the projector reveals the reasons, as the clicker would. */
export function noteRevealed() {
  if (dataset.slide) dataset.slide = "reveal";
}

addEventListener("popstate", showView);
showView();
