/** Small helpers for elements and the theme's colours. */

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} act
 * @param {Record<string, string>} attributes
 */
export function button(text, act, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.onclick = act;
  return made;
}

/**
 * Writing the same text again would still cost a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Make `wanted` the children of `parent`. Those that stay are not moved, so a drag survives.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function setChildren(parent, wanted) {
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {string} address @param {string} name */
export function saveFile(address, name) {
  element("a", { href: address, download: name }).click();
}

export const FONT = '"Source Sans", sans-serif';

/** The theme as canvases and Plotly need it: plain colours, and the size of type in pixels. */
export class Theme {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.probe = root.appendChild(element("span", { hidden: "" }));
    /** @type {Map<string, number[]>} */
    this.known = new Map();
    this.type = 15;
  }

  /** Call it when the colour scheme or the size of type may have changed. */
  refresh() {
    this.known.clear();
    this.type = parseFloat(getComputedStyle(this.probe).fontSize) * 0.94;
  }

  /** @param {string} role */
  rgb(role) {
    let channels = this.known.get(role);
    if (!channels) {
      this.probe.style.color = `var(--${role})`;
      channels = (getComputedStyle(this.probe).color.match(/[\d.]+/g) ?? []).map(Number);
      this.known.set(role, channels);
    }
    return channels;
  }

  /** @param {string} role */
  colour(role, opacity = 1) {
    return `rgba(${this.rgb(role).slice(0, 3)},${opacity})`;
  }

  /**
   * The solid colour that a see-through one has on the paper; WebGL's grid cannot be see-through.
   * @param {string} role
   * @param {number} opacity
   */
  blend(role, opacity) {
    const paper = this.rgb("paper");
    return `rgb(${this.rgb(role).map((c, i) => Math.round(paper[i] + opacity * (c - paper[i])))})`;
  }
}
