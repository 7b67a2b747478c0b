// Every element is made here, and text only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces an element's children. Those that are null, false or empty are left out. */
export const fill = (element, ...children) => element.replaceChildren(...present(children));

export const pathThrough = (points) =>
  points.map(([x, y], i) => `${i === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

export const svgPath = (kind, d) => d && svg("path", { class: kind, d });

export const svgText = (kind, [x, y], text, anchor = "start") =>
  svg("text", { class: kind, x, y, "text-anchor": anchor }, text);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const numberText = (value, digits = 3) => String(Number(value.toPrecision(digits))).replace("-", "−");

export const percentText = (share) => `${numberText(100 * share)}%`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text) => (/[.?!]$/.test(text) ? text : `${text}.`);

const SYMBOLS = {
  error: "✕", warning: "▲", note: "●", quiet: "○", waived: "◇", passed: "✓", skipped: "–",
  changed: "≠", added: "+", removed: "−", renamed: "→", same: "=", unrelated: "✕", "not-compared": "?",
};

/** Each level has a shape of its own, so that none is told by colour alone. */
export const symbol = (level) =>
  html("span", { class: `symbol ${level}`, role: "img", "aria-label": level }, SYMBOLS[level]);

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
