// Every element is made here, and text only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

const RIGHT_TO_LEFT = "\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
/** A name that reads from right to left, with its own digits and spaces. Left bare, it swaps the numbers beside it. */
const BACKWARD_NAME = new RegExp(`([${RIGHT_TO_LEFT}](?:[\\d_.\\p{Join_Control} -]*[${RIGHT_TO_LEFT}])*(?:[_.]?\\d+)?)`, "gu");

/** For where there can be no markup: a tooltip, a title, or a picture's label. */
export const isolated = (text) => text.replace(BACKWARD_NAME, "\u2068$1\u2069");

/** In markup, a name that is copied takes no hidden characters with it. */
function isolatedIn(element, child) {
  if (typeof child !== "string" || child.search(BACKWARD_NAME) < 0) return child;
  if (element instanceof SVGElement) return isolated(child);
  const name = (text) => Object.assign(document.createElement("bdi"), { textContent: text });
  return child.split(BACKWARD_NAME).map((text, i) => (i % 2 === 0 ? text : name(text)));
}

/** Replaces an element's children. Those that are null, false or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children).flatMap((child) => isolatedIn(element, child)));
  return element;
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, name === "title" ? isolated(value) : value);
  return fill(element, children);
}

export const html = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const pathThrough = (points) =>
  points.map(([x, y], i) => `${i === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

export const svgPath = (kind, d) => d && svg("path", { class: kind, d });

export const svgText = (kind, [x, y], text, anchor = "start") =>
  svg("text", { class: kind, x, y, "text-anchor": anchor }, text);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** As the messages round: to so many digits, but never a whole number's. */
export const numberText = (value, digits = 3) =>
  String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))).replace("-", "−");

export const percentText = (share) => `${numberText(100 * share)}%`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text) => (/[.?!]$/.test(text) ? text : `${text}.`);

const SYMBOLS = {
  error: "✕", warning: "▲", note: "●", quiet: "○", baselined: "◆", waived: "◇", passed: "✓", skipped: "–", unread: "!",
  repaired: "✓", declined: "⊘", new: "✱", worse: "↑", mended: "✓",
  changed: "≠", added: "+", removed: "−", renamed: "→", same: "=", unrelated: "✕", "not-compared": "?",
};

/** Each level has a shape of its own, so that none is told by colour alone. */
export const symbol = (level) =>
  html("span", { class: `symbol ${level}`, role: "img", "aria-label": level }, SYMBOLS[level]);

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
