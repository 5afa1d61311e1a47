/** Noticing that the server is back. */

/** Streamlit marks its root with the state of the websocket. @param {() => void} act */
export function whenReconnected(act) {
  const root = /** @type {HTMLElement} */ (document.querySelector(".stApp"));
  const observer = new MutationObserver(() => {
    if (root.dataset.testConnectionState === "CONNECTED") act();
  });
  observer.observe(root, { attributeFilter: ["data-test-connection-state"] });
  return observer;
}
