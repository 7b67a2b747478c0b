// An item of a diff is one clip, a rest pose, or a file that was not compared. After `fix`, each finding that it
// repaired or declined is one too.
import { html, percentText, symbol } from "./dom.js";
import { Filters } from "./filters.js";
import { disclosure, fileName, List, searchText } from "./list.js";

const STATUS_ORDER = ["declined", "repaired", "changed", "not-compared", "unrelated", "added", "removed", "renamed", "same"];

/** The player shows a change as it would a finding: on its worst frame, with the frames that differ marked. */
function itemOf(file, change, namesakes) {
  const recording = change.recording ? file.recordings.push(change.recording) - 1 : null;
  const clip = change.isRest ? null : { ...change, recording, checks: [] };
  const finding = { recording, worst: change.worst, frames: change.differing, curve: "displacement" };
  // A link should outlast a clip that is added before this one.
  namesakes.set(change.name, (namesakes.get(change.name) ?? 0) + 1);
  const id = `${file.title}:${change.name}${namesakes.get(change.name) > 1 ? `:${namesakes.get(change.name)}` : ""}`;
  return { file, change, clip, finding, id, name: change.name, level: change.status, text: searchText(file.title, change.name) };
}

/** A repair plays its finding's clip, from the frame that was at fault. */
function outcomeItem(file, outcome, changes) {
  const { id, check, cause, when, status, worst } = outcome;
  const played = changes.find(({ change }) => (outcome.clip === null ? change.isRest : !change.isRest && change.name === outcome.clip));
  const shown = status === "repaired" && played?.change.recording && { ...played, finding: { ...played.finding, worst } };
  return { ...shown, file, outcome, id, check, name: `${cause}: ${when}`, level: status, text: searchText(file.title, cause, when) };
}

/** A file's items, the largest change first. */
export function changesOf(file) {
  file.recordings = [];
  const namesakes = new Map();
  const changes = file.clips.map((change) => itemOf(file, change, namesakes));
  const outcomes = (file.outcomes ?? []).map((outcome) => outcomeItem(file, outcome, changes));
  const whole = { file, id: file.title, name: "The whole file", level: file.status, text: searchText(file.title) };
  const rank = ({ change, level }) => (change?.isRest && level === "same" ? STATUS_ORDER.length : STATUS_ORDER.indexOf(level));
  const size = ({ change, level }) => (level === "changed" ? change?.displacement : 0);
  return [...outcomes, ...(changes.length > 0 ? changes : [whole])].sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}

export class ChangeList extends List {
  constructor(files) {
    const items = files.flat();
    const countOf = (level) => items.filter((item) => item.level === level).length;
    const levels = STATUS_ORDER.filter(countOf).map((level) => [level, `${countOf(level)} ${level.replace("-", " ")}`]);
    super(items, new Filters(levels, items.map(({ check }) => check).filter(Boolean)));
    this.files = files;
  }

  sections() {
    const matches = this.filters.matcher();
    this.shown = this.files.map((items) => ({ items: items.filter(matches) })).filter(({ items }) => items.length > 0);
    return this.shown.map((shown) => this.fileSection(shown));
  }

  order() {
    return this.shown.flatMap(({ items }) => items);
  }

  reveal(item) {
    this.shown.find(({ items }) => items.includes(item))?.section.reveal();
  }

  changeRow(item) {
    const hasMoved = item.level === "changed" && item.change?.hasMoved;
    return this.row(item, item.name, hasMoved ? percentText(item.change.displacement) : item.level.replace("-", " "));
  }

  fileSection(shown) {
    const [{ file, outcome }] = shown.items;
    const level = outcome?.status ?? file.status;
    const summary = [symbol(level), fileName(file.path, file.title, file.skin), html("span", { class: "value" })];
    shown.section = disclosure("file", summary, level !== "same" || this.shown.length === 1, () => shown.items.map((item) => this.changeRow(item)));
    return shown.section.element;
  }
}
