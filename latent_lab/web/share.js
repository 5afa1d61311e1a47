/** The link to this picture, as text and as a QR code. The server knows where phones find it. */

import { setText } from "./dom.js";
import { currentLink } from "./navigation.js";

/** @param {HTMLDialogElement} dialog */
export async function share(dialog) {
  const address = currentLink();
  address.searchParams.delete("present");
  const here = address.href.replaceAll("%2C", ",");
  const asked = new URL(`share?link=${encodeURIComponent(here)}`, import.meta.url);
  const { link, code, advice } = await fetch(asked)
    .then((response) => response.json())
    .catch(() => ({ link: here, code: "", advice: "The server did not answer. Try again." }));

  const [image, box] = [dialog.querySelector("img"), dialog.querySelector("textarea")];
  if (!image || !box) return;
  image.hidden = !code;
  if (code) image.src = code;
  box.value = link;
  setText(/** @type {Element} */ (dialog.querySelector(".advice")), advice);
  dialog.showModal();
  box.select();
}
