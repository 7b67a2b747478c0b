// What the lists of all pages share. An item is one thing that can be chosen. It has an id, a level, the text that a
// search looks in, and perhaps a check, and a symbol other than its level's.
import { readAddress, writeAddress } from "./address.js";
import { byId, fill, html, symbol } from "./dom.js";

/** A `details` element that makes its body on first opening. */
export function disclosure(kind, summary, isOpen, makeBody) {
  const element = html("details", { class: kind }, html("summary", {}, summary));
  const reveal = () => {
    element.open = true;
    if (element.childElementCount === 1) element.append(html("div", {}, makeBody()));
  };
  element.addEventListener("toggle", () => element.open && reveal());
  if (isOpen) reveal();
  return { element, reveal };
}

export function fileName(path, title, aside) {
  const cut = path.lastIndexOf("/") + 1;
  return html("span", { class: "name", title }, path.slice(cut), html("small", {}, aside || path.slice(0, cut)));
}

export const searchText = (...parts) => parts.join("\n").toLowerCase();

/** Keeps the rows, the choice and the address in step. A subclass has `sections()`, `order()` and `reveal(item)`. */
export class List {
  constructor(items, filters) {
    this.items = items;
    this.filters = filters;
  }

  /** `show` takes the chosen item, or words that say why there is none. `first` is chosen if the address names none. */
  start(show, first) {
    this.show = show;
    this.filters.onChange = () => {
      this.render();
      this.keepChoiceListed();
      this.remember(false);
    };
    window.addEventListener("hashchange", () => this.followAddress(first));
    this.followAddress(first);
  }

  followAddress(first) {
    const { id, query } = readAddress();
    const named = this.items.find((item) => item.id === id);
    this.filters.query = query;
    this.render();
    // What a link names counts for more than filters that would hide it.
    if (named && !this.order().includes(named)) {
      this.filters.query = "";
      this.filters.setShown(named.level, true);
      this.render();
    }
    if (id && !named) {
      this.chosen = undefined;
      return this.show(undefined, "This link names something that is not in this report. It may have been mended, renamed or left out. " +
        "Choose from the list.");
    }
    this.open(named ?? (query ? undefined : first) ?? this.order()[0]);
    this.remember(false);
  }

  /** What the filters hide leaves the stage. After a search that found nothing, the last choice comes back. */
  keepChoiceListed() {
    const order = this.order();
    if (order.includes(this.chosen)) this.markChosen();
    else this.open(order.includes(this.lastChosen) ? this.lastChosen : order[0]);
  }

  remember(isStep) {
    writeAddress({ id: this.chosen?.id ?? "", query: this.filters.query }, isStep);
  }

  render() {
    this.rows = new Map();
    const sections = this.sections();
    fill(byId("list"), sections.length > 0 ? sections : html("p", { class: "aside" }, "Nothing matches."));
  }

  row(item, name, value) {
    const button = html("button", { type: "button", class: "row" }, symbol(item.symbol ?? item.level),
      html("span", { class: "name", title: name }, name), html("span", { class: "value" }, value));
    button.addEventListener("click", () => this.choose(item));
    this.rows.set(item, button);
    return button;
  }

  markChosen() {
    if (this.chosen) this.reveal(this.chosen);
    this.rows.get(this.chosen)?.setAttribute("aria-current", true);
  }

  open(item) {
    this.rows.get(this.chosen)?.removeAttribute("aria-current");
    this.chosen = item;
    this.lastChosen = item ?? this.lastChosen;
    this.markChosen();
    this.rows.get(item)?.scrollIntoView({ block: "nearest" });
    this.show(item, this.items.length > 0 ? "Nothing matches the filters." : undefined);
  }

  choose(item) {
    const isStep = item !== this.chosen;
    this.open(item);
    this.remember(isStep);
  }

  move(count) {
    const order = this.order();
    const item = order[Math.max(0, order.indexOf(this.chosen) + count)];
    if (!item) return;
    this.choose(item);
    this.rows.get(item).focus();
  }
}
