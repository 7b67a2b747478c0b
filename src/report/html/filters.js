import { byId, fill, html, symbol } from "./dom.js";

/** The search box, the drop-down of checks, and a button for each level. */
export class Filters {
  buttons = new Map();

  /** `levels` has each level and its button's words. Those in `usuallyHidden` start switched off. */
  constructor(levels, checks, usuallyHidden = []) {
    this.usuallyHidden = usuallyHidden;
    byId("check").append(...[...new Set(checks)].sort().map((check) => html("option", { value: check }, check)));
    byId("check").hidden = checks.length === 0;
    for (const [level, words] of levels) {
      const button = html("button", { type: "button", id: `level-${level}` }, symbol(level), words);
      button.addEventListener("click", () => {
        this.setShown(level, !this.shows(level));
        this.onChange();
      });
      this.buttons.set(level, button);
    }
    fill(byId("levels"), [...this.buttons.values()]);
    byId("search").addEventListener("input", () => this.onChange());
    byId("check").addEventListener("change", () => this.onChange());
  }

  shows(level) {
    return this.buttons.get(level)?.getAttribute("aria-pressed") !== "false";
  }

  setShown(level, isShown) {
    this.buttons.get(level)?.setAttribute("aria-pressed", isShown);
  }

  /** The test of an item, as the filters stand now. */
  matcher() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const check = byId("check").value;
    return (item) => words.every((word) => item.text.includes(word)) && (!check || item.check === check) && this.shows(item.level);
  }

  /** What differs from the usual, for the address. */
  get query() {
    const switched = (isShown) =>
      [...this.buttons.keys()].filter((level) => this.shows(level) === isShown && this.usuallyHidden.includes(level) === isShown).join(" ");
    const fields = { q: byId("search").value, check: byId("check").value, show: switched(true), hide: switched(false) };
    return String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  }

  set query(text) {
    const fields = new URLSearchParams(text);
    const names = (field, level) => fields.get(field)?.split(" ").includes(level) ?? false;
    byId("search").value = fields.get("q") ?? "";
    byId("check").selectedIndex = Math.max(0, [...byId("check").options].findIndex(({ value }) => value === fields.get("check")));
    for (const level of this.buttons.keys()) {
      this.setShown(level, this.usuallyHidden.includes(level) ? names("show", level) : !names("hide", level));
    }
  }
}
