// An item of a diff is one clip, a rest pose, a file that was not compared, or an outcome: a finding that is new, worse or
// mended, or one that `fix` repaired or declined.
import { counted, html, percentText, symbol } from "./dom.js";
import { Filters } from "./filters.js";
import { findingText, gravest } from "./items.js";
import { disclosure, fileName, List, searchText } from "./list.js";

const STATUS_ORDER = [
  "new", "worse", "declined", "repaired", "changed", "not-compared", "unrelated", "added", "removed", "mended", "renamed", "same",
];

/** Whether it is a finding that the new version has. */
const isStanding = ({ level }) => level === "new" || level === "worse" || level === "declined";

/** How far it moves the picture, where that orders items of its level. */
export const sizeOf = ({ change, outcome, level }) => (level === "changed" ? change?.displacement : outcome?.size) ?? 0;

/** The player shows a change as it would a finding: on its worst frame, with the frames that differ marked. */
function itemOf(file, change, namesakes) {
  const recording = change.recording ? file.recordings.push(change.recording) - 1 : null;
  const clip = change.isRest ? null : { ...change, recording, checks: [] };
  const finding = { id: "change", recording, node: change.node, worst: change.worst, frames: change.differing, curve: "displacement" };
  // A link should outlast a clip that is added before this one.
  namesakes.set(change.name, (namesakes.get(change.name) ?? 0) + 1);
  const id = `${file.title}:${change.name}${namesakes.get(change.name) > 1 ? `:${namesakes.get(change.name)}` : ""}`;
  const text = searchText(file.title, change.name, change.oldName, change.node, change.status);
  return { file, change, clip, finding, id, name: change.name, level: change.status, text };
}

/** It plays its clip over the old version, from the frame at fault. What was declined plays as it does after `check`. */
function outcomeItem(file, outcome, changes) {
  const { id, check, cause, when, status, severity, worst } = outcome;
  const text = searchText(findingText(file.title, outcome), status);
  const item = { file, outcome, id, check, name: `${cause}: ${when}`, level: status, text };
  if (isStanding(item)) item.symbol = severity;
  if (status === "declined") return { ...item, finding: outcome, clip: outcome.played };
  const played = changes[outcome.change];
  return played?.change.recording ? { ...played, finding: { ...played.finding, worst }, ...item } : item;
}

/** A file's items, the largest change first. */
export function changesOf(file) {
  file.recordings ??= [];
  const namesakes = new Map();
  const changes = file.clips.map((change) => itemOf(file, change, namesakes));
  const outcomes = (file.outcomes ?? []).map((outcome) => outcomeItem(file, outcome, changes));
  const whole = { file, id: file.title, name: "The whole file", level: file.status, text: searchText(file.title, file.status) };
  const rank = ({ change, level }) => (change?.isRest && level === "same" ? STATUS_ORDER.length : STATUS_ORDER.indexOf(level));
  return [...outcomes, ...(changes.length > 0 ? changes : [whole])].sort((a, b) => rank(a) - rank(b) || sizeOf(b) - sizeOf(a));
}

/** Files that gained an error come first, and those that nothing touched come last. */
export function urgencyOf(items) {
  const gained = items.filter(isStanding).map(({ outcome }) => outcome.severity);
  if (gained.includes("error")) return 3;
  return gained.includes("warning") ? 2 : Number(items.some(({ level }) => level !== "same"));
}

function nounOf({ outcome, change, level }) {
  // The totals of `fix` leave notes out.
  if (outcome) return level === "repaired" && outcome.severity === "note" ? "note" : "finding";
  return change ? (change.isRest ? "rest pose" : "clip") : "rig";
}

/** "2 clips, 1 rest pose changed". Each thing is counted by itself, as in the page's totals. */
function levelWords(level, items) {
  if (level === "new") return counted(items.length, "new finding");
  const nouns = items.map(nounOf);
  const counts = ["finding", "note", "clip", "rest pose", "rig"]
    .map((noun) => [nouns.filter((each) => each === noun).length, noun])
    .filter(([count, noun]) => count > 0 && !(level === "same" && noun === "rest pose" && nouns.includes("clip")));
  return `${counts.map(([count, noun]) => counted(count, noun)).join(", ")} ${level.replace("-", " ")}`;
}

export class ChangeList extends List {
  constructor(files) {
    const items = files.flat();
    const levels = STATUS_ORDER.map((level) => [level, items.filter((item) => item.level === level)])
      .filter(([, own]) => own.length > 0).map(([level, own]) => [level, levelWords(level, own)]);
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
    const standing = shown.items.filter(isStanding);
    const level = standing.length > 0 ? gravest(standing.map((item) => item.symbol)) : (outcome?.status === "repaired" ? "repaired" : file.status);
    const worst = standing.filter((item) => item.symbol === level);
    const alike = worst.filter((item) => item.level === worst[0].level);
    const gained = alike.length > 0 && counted(alike.length, alike[0].level === "declined" ? level : `${alike[0].level} ${level}`);
    const summary = [symbol(level), fileName(file.path, file.title, file.skin), html("span", { class: "value gained" }, gained)];
    shown.section = disclosure("file", summary, level !== "same" || this.shown.length === 1, () => shown.items.map((item) => this.changeRow(item)));
    return shown.section.element;
  }
}
