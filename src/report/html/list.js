import { byId, counted, fill, html, symbol } from "./dom.js";
import { LEVELS } from "./items.js";

const LEVEL_NOUNS = { error: "error", warning: "warning", note: "note", quiet: "quiet note", waived: "waiver" };

/** Files past this many start closed, and their rows are made when they are opened. */
const OPEN_FILES = 30;

/** A `details` element that makes its body on first opening. */
function disclosure(kind, summary, isOpen, makeBody) {
  const element = html("details", { class: kind }, html("summary", {}, summary));
  const reveal = () => {
    element.open = true;
    if (element.childElementCount === 1) element.append(html("div", {}, makeBody()));
  };
  element.addEventListener("toggle", () => element.open && reveal());
  if (isOpen) reveal();
  return { element, reveal };
}

/** The filters, and the files, causes and clips that pass them. */
export class List {
  levels = new Set(["error", "warning", "note"]);

  constructor(files, onChoose) {
    this.files = files;
    this.onChoose = onChoose;
    const findings = files.flatMap(({ causes }) => causes.flat());
    const checks = new Set(findings.map(({ finding }) => finding.check));
    byId("check").append(...[...checks].sort().map((check) => html("option", { value: check }, check)));
    fill(byId("levels"), LEVELS.map((level) => this.levelButton(level, findings)));
    byId("search").addEventListener("input", () => this.render());
    byId("check").addEventListener("change", () => this.render());
    this.render();
  }

  levelButton(level, findings) {
    const count = findings.filter((item) => item.level === level).length;
    if (count === 0) return null;
    const attributes = { type: "button", id: `level-${level}`, "aria-pressed": this.levels.has(level) };
    const button = html("button", attributes, symbol(level), counted(count, LEVEL_NOUNS[level]));
    button.addEventListener("click", () => {
      if (!this.levels.delete(level)) this.levels.add(level);
      button.setAttribute("aria-pressed", this.levels.has(level));
      this.render();
    });
    return button;
  }

  filtered() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const check = byId("check").value;
    const matches = (item) =>
      words.every((word) => item.text.includes(word)) &&
      (!check || item.finding?.check === check) &&
      (!item.finding || this.levels.has(item.level));
    return this.files
      .map(({ file, causes, clips, whole }) => ({
        file,
        causes: causes.map((items) => items.filter(matches)).filter((items) => items.length > 0),
        clips: clips.filter(matches),
        whole: whole.filter(matches),
      }))
      .filter(({ causes, clips, whole }) => causes.length + clips.length + whole.length > 0);
  }

  render() {
    const files = this.filtered();
    this.rows = new Map();
    this.revealers = new Map();
    // J and K go through all that is wrong before any clip.
    const isUnread = ({ file }) => file.error !== null;
    this.order = [
      files.map(({ causes }) => causes),
      files.filter(isUnread).map(({ whole }) => whole),
      files.filter((shown) => !isUnread(shown)).map(({ clips, whole }) => [clips, whole]),
    ].flat(3);
    const sections = files.map((shown, i) => this.fileSection(shown, i, files.length));
    fill(byId("list"), files.length > 0 ? sections : html("p", { class: "aside" }, "Nothing matches."));
  }

  row(item, name, value) {
    const button = html("button", { type: "button", class: "row" }, symbol(item.level), html("span", { class: "name" }, name),
      html("span", { class: "value" }, value));
    if (item === this.chosen) button.setAttribute("aria-current", true);
    button.addEventListener("click", () => this.choose(item));
    this.rows.set(item, button);
    return button;
  }

  causeGroup(items) {
    const { cause, check, path } = items[0].finding;
    const heading = html("h3", { title: path }, html("span", { class: "name" }, cause), html("small", {}, check));
    return html("div", { class: "cause" }, heading, items.map((item) => this.row(item, item.finding.when, item.finding.value)));
  }

  fileSection({ file, causes, clips, whole }, place, fileCount) {
    const findings = causes.flat();
    const all = [...findings, ...clips, ...whole];
    const level = [...LEVELS, "passed"].find((one) => all.some((item) => item.level === one)) ?? "skipped";
    const clipRows = () => clips.map((item) => this.row(item, item.clip.name, counted(item.clip.frames, "frame")));
    let clipList;
    const body = () => {
      if (causes.length > 0 && clips.length > 0) clipList = disclosure("clips", counted(clips.length, "clip"), false, clipRows);
      return [
        causes.map((items) => this.causeGroup(items)),
        clipList?.element ?? clipRows(),
        whole.map((item) => this.row(item, file.error === null ? "Rest pose" : "Could not be linted", "")),
      ];
    };
    const cut = file.path.lastIndexOf("/") + 1;
    const name = html("span", { class: "name", title: file.path }, file.path.slice(cut), html("small", {}, file.path.slice(0, cut)));
    const summary = [symbol(level), name, html("span", { class: "value" }, findings.length || "")];
    const isOpen = fileCount === 1 || (place < OPEN_FILES && (causes.length > 0 || file.error !== null));
    const section = disclosure("file", summary, isOpen, body);
    this.revealers.set(file, (item) => {
      section.reveal();
      if (!item.finding) clipList?.reveal();
    });
    return section.element;
  }

  choose(item) {
    this.rows.get(this.chosen)?.removeAttribute("aria-current");
    this.chosen = item;
    if (item) this.revealers.get(item.file)?.(item);
    this.rows.get(item)?.setAttribute("aria-current", true);
    this.rows.get(item)?.scrollIntoView({ block: "nearest" });
    this.onChoose(item);
  }

  move(count) {
    const item = this.order[Math.max(0, this.order.indexOf(this.chosen) + count)];
    if (!item) return;
    this.choose(item);
    this.rows.get(item).focus();
  }
}
