// An item of a diff is one clip, a rest pose, or a file that was not compared.
import { byId, fill, html, percentText, symbol } from "./dom.js";

const STATUS_ORDER = ["changed", "not-compared", "added", "removed", "renamed", "same"];

/** The player shows a change as it would a finding: on its worst frame, with the frames that differ marked. */
function itemOf(file, change, place, recordings) {
  const recording = change.recording ? recordings.push(change.recording) - 1 : null;
  const clip = change.isRest ? null : { ...change, recording, checks: [] };
  const finding = { recording, worst: change.worst, frames: change.differing, curve: "displacement" };
  return { file, change, clip, finding, id: `${file.title}:${place}`, name: change.name, status: change.status };
}

/** A file's items, the largest change first. */
export function changesOf(file) {
  file.recordings = [];
  const items = file.clips.map((change, place) => itemOf(file, change, place, file.recordings));
  if (items.length === 0) return [{ file, id: file.title, name: "The whole file", status: file.status }];
  const rank = ({ change }) =>
    change.isRest && change.status !== "changed" ? STATUS_ORDER.length : STATUS_ORDER.indexOf(change.status);
  const size = ({ change }) => (change.status === "changed" ? change.displacement : 0);
  return items.sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}

export class ChangeList {
  constructor(files, onChoose) {
    this.files = files;
    this.onChoose = onChoose;
    byId("search").addEventListener("input", () => this.render());
    this.render();
  }

  render() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const matches = ({ file, name }) => words.every((word) => `${file.title}\n${name}`.toLowerCase().includes(word));
    const files = this.files.map((items) => items.filter(matches)).filter((items) => items.length > 0);
    this.rows = new Map();
    this.order = files.flat();
    const sections = files.map((items) => this.fileSection(items));
    fill(byId("list"), files.length > 0 ? sections : html("p", { class: "aside" }, "Nothing matches."));
  }

  row(item) {
    const hasMoved = item.status === "changed" && item.change.differing.length > 0;
    const value = hasMoved ? percentText(item.change.displacement) : item.status.replace("-", " ");
    const button = html("button", { type: "button", class: "row" }, symbol(item.status),
      html("span", { class: "name" }, item.name), html("span", { class: "value" }, value));
    if (item === this.chosen) button.setAttribute("aria-current", true);
    button.addEventListener("click", () => this.choose(item));
    this.rows.set(item, button);
    return button;
  }

  fileSection(items) {
    const { path, title, skin, status } = items[0].file;
    const cut = path.lastIndexOf("/") + 1;
    const name = html("span", { class: "name", title }, path.slice(cut), html("small", {}, skin || path.slice(0, cut)));
    const section = html("details", { class: "file" }, html("summary", {}, symbol(status), name),
      html("div", {}, items.map((item) => this.row(item))));
    section.open = status !== "same" || this.files.length === 1;
    return section;
  }

  choose(item) {
    this.rows.get(this.chosen)?.removeAttribute("aria-current");
    this.chosen = item;
    const row = this.rows.get(item);
    if (row) {
      row.closest("details").open = true;
      row.setAttribute("aria-current", true);
      row.scrollIntoView({ block: "nearest" });
    }
    this.onChoose(item);
  }

  move(count) {
    const item = this.order[Math.max(0, this.order.indexOf(this.chosen) + count)];
    if (!item) return;
    this.choose(item);
    this.rows.get(item).focus();
  }
}
