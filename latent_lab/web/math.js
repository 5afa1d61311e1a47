/** Typesetting, by the plug-in behind Streamlit's own `st.latex`, whose fonts are on the page. */

/** @typedef {{type: string, value?: string, tagName?: string, properties?: any, children?: Tree[]}} Tree */

const { default: rehypeKatex } = await import(new URL("katex.js", import.meta.url).href);

const ROLES = ["data", "truth", "model", "residual", "latent", "ink", "muted"];
const NAMESPACES = /** @type {Record<string, string>} */ ({
  svg: "http://www.w3.org/2000/svg",
  math: "http://www.w3.org/1998/Math/MathML",
});

const render = rehypeKatex({
  strict: false,
  macros: {
    ...Object.fromEntries(ROLES.map((role) => [`\\${role}`, `\\htmlClass{role-${role}}{#1}`])),
    "\\source": "\\htmlClass{role-source#1}{#2}", // a macro's name cannot hold the digit
  },
  // Only the class that gives a role its colour; never a link or an image.
  trust: (/** @type {{command: string}} */ { command }) => command === "\\htmlClass",
});

/** The plug-in speaks in syntax trees. @param {Tree} tree @returns {Element | string} */
function toNode({ value, tagName, properties, children = [] }, outer = "http://www.w3.org/1999/xhtml") {
  if (!tagName) return value ?? "";
  const namespace = NAMESPACES[tagName] ?? outer;
  const made = document.createElementNS(namespace, tagName);
  for (const [name, setting] of Object.entries(properties)) {
    const attribute = { className: "class", ariaHidden: "aria-hidden" }[name] ?? name;
    made.setAttribute(attribute, [setting].flat().join(" "));
  }
  made.append(...children.map((child) => toNode(child, namespace)));
  return made;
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
  target.replaceChildren(...children.map((child) => toNode(child)));
}
