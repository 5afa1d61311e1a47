/** Typesetting, by the plug-in behind Streamlit's own `st.latex`, whose fonts are on the page. */

/** @typedef {{type: string, value?: string, tagName?: string, properties?: any, children?: Tree[]}} Tree */

const { default: rehypeKatex } = await import(new URL("katex.js", import.meta.url).href);

const ROLES = ["data", "truth", "model", "residual", "latent", "ink", "muted"];
const NAMESPACES = /** @type {Record<string, string>} */ ({
  svg: "http://www.w3.org/2000/svg",
  math: "http://www.w3.org/1998/Math/MathML",
});
/** @type {Record<string, string>} */
const ATTRIBUTES = { className: "class", ariaHidden: "aria-hidden" };
/** @type {WeakMap<Node, string>} */
const madeFrom = new WeakMap();

const render = rehypeKatex({
  strict: false,
  macros: {
    ...Object.fromEntries(ROLES.map((role) => [`\\${role}`, `\\htmlClass{role-${role}}{#1}`])),
    "\\source": "\\htmlClass{role-source#1}{#2}", // a macro's name cannot hold the digit
  },
  // Only the class that gives a role its colour; never a link or an image.
  trust: (/** @type {{command: string}} */ { command }) => command === "\\htmlClass",
});

/**
 * Make `parent`'s children match the plug-in's syntax trees. Nodes that fit are kept, since during
 * a drag only a few digits change, and new nodes would all have to be styled again.
 * @param {Element} parent
 * @param {Tree[]} trees
 */
function fill(parent, trees) {
  trees.forEach(({ value = "", tagName, properties, children = [] }, i) => {
    const old = parent.childNodes[i];
    if (!tagName) {
      if (!(old instanceof Text)) place(parent, new Text(value), old);
      else if (old.data !== value) old.data = value;
      return;
    }
    const attributes = JSON.stringify([tagName, properties]);
    let node = /** @type {Element} */ (old);
    if (madeFrom.get(old) !== attributes) {
      node = document.createElementNS(NAMESPACES[tagName] ?? parent.namespaceURI, tagName);
      for (const [name, setting] of Object.entries(properties)) {
        node.setAttribute(ATTRIBUTES[name] ?? name, [setting].flat().join(" "));
      }
      madeFrom.set(node, attributes);
      place(parent, node, old);
    }
    fill(node, children);
  });
  while (parent.childNodes.length > trees.length) parent.lastChild?.remove();
}

/** @param {Element} parent @param {Node} node @param {ChildNode | undefined} old */
function place(parent, node, old) {
  if (old) old.replaceWith(node);
  else parent.append(node);
}

/**
 * @param {HTMLElement} target
 * @param {string} tex
 */
export function typeset(target, tex, isBlock = false) {
  const properties = { className: [isBlock ? "math-display" : "math-inline"] };
  const text = { type: "text", value: tex };
  /** @type {Tree[]} */
  const children = [{ type: "element", tagName: "span", properties, children: [text] }];
  render({ type: "root", children }, { message: () => console.error(`Bad TeX: ${tex}`) });
  fill(target, children);
}
