import { counted, html, symbol } from "./dom.js";
import { Filters } from "./filters.js";
import { gravest, LEVELS } from "./items.js";
import { disclosure, fileName, List } from "./list.js";

/** Files past this many start closed, and their rows are made when they are opened. */
const OPEN_FILES = 30;

function filtersFor(files, items) {
  const wordsFor = (level, count) =>
    ({
      unread: `${counted(count, "file")} not linted`,
      baselined: `${count} in the baseline`,
      waived: `${count} waived`,
      quiet: counted(count, "quiet note"),
      passed: `${counted(count, "file")} with no findings`,
    })[level] ?? counted(count, level);
  const countOf = (level) =>
    (level === "passed" || level === "unread"
      ? files.filter(({ levels }) => levels.includes(level))
      : items.filter((item) => item.finding && item.level === level)).length;
  const levels = [...LEVELS, "passed"].filter(countOf).map((level) => [level, wordsFor(level, countOf(level))]);
  return new Filters(levels, items.map(({ check }) => check).filter(Boolean), ["quiet"]);
}

/** Causes in a row that are one chain. Where a filter hides its head, the next leads it. */
function chainsOf(causes) {
  const chains = [];
  for (const items of causes) {
    const last = chains.at(-1);
    if (last?.head[0].finding.chain === items[0].finding.chain) last.below.push(items);
    else chains.push({ head: items, below: [] });
  }
  return chains;
}

/** The files, causes and clips that pass the filters. */
export class FindingList extends List {
  constructor(files) {
    const items = files.flatMap(({ causes, clips, whole }) => [...causes.flat(), ...clips, ...whole]);
    super(items, filtersFor(files, items));
    this.files = files;
  }

  sections() {
    const matches = this.filters.matcher();
    // The button for files with no findings leaves the sound clips of other files alone.
    const clipMatches = (item) => matches(item.level === "passed" ? { ...item, level: "" } : item);
    this.shown = this.files
      .filter(({ levels }) => levels.some((level) => this.filters.shows(level)))
      .map(({ file, causes, clips, whole }) => ({
        file,
        chains: chainsOf(causes.map((items) => items.filter(matches)).filter((items) => items.length > 0)),
        clips: clips.filter(clipMatches),
        whole: whole.filter(matches),
      }))
      .filter(({ chains, clips, whole }) => chains.length + clips.length + whole.length > 0);
    return this.shown.map((shown, place) => this.fileSection(shown, place));
  }

  /** J and K go through what is new, then what is accepted, and then the clips. They open a closed chain. */
  order() {
    const findings = this.shown.flatMap(({ chains }) => chains.map(({ head, below }) => [head, below])).flat(3);
    const isAccepted = ({ level }) => level === "baselined" || level === "waived";
    const others = this.shown.flatMap(({ clips, whole }) => [...clips, ...whole]);
    return [
      findings.filter((item) => !isAccepted(item)),
      others.filter(({ level }) => level === "unread"),
      findings.filter(isAccepted),
      others.filter(({ level }) => level !== "unread"),
    ].flat();
  }

  reveal(item) {
    const shown = this.shown.find(({ file }) => file === item.file);
    shown?.section.reveal();
    if (shown?.clips.includes(item)) shown.clipList?.reveal();
    shown?.chains.find(({ below }) => below.flat().includes(item))?.rest.reveal();
  }

  causeGroup(items) {
    const { cause, check, path } = items[0].finding;
    const heading = html("h3", { title: path }, html("span", { class: "name" }, cause), html("small", {}, check));
    return html("div", { class: "cause" }, heading, items.map((item) => this.row(item, item.finding.when, item.finding.value)));
  }

  chainGroup(chain) {
    if (chain.below.length > 0) {
      const { control } = chain.head[0].finding;
      const words = `${counted(chain.below.length, "more cause")} ${control ? `from ${control}` : "in this chain"}`;
      const summary = [symbol(gravest(chain.below.flat().map(({ level }) => level))), html("span", {}, words)];
      chain.rest = disclosure("chain", summary, false, () => chain.below.map((items) => this.causeGroup(items)));
    }
    return [this.causeGroup(chain.head), chain.rest?.element];
  }

  fileSection(shown, place) {
    const { file, chains, clips, whole } = shown;
    const findings = chains.flatMap(({ head, below }) => [...head, ...below.flat()]);
    const clipRows = () => clips.map((item) => this.row(item, item.clip.name, counted(item.clip.frames, "frame")));
    const body = () => {
      if (chains.length > 0 && clips.length > 0) shown.clipList = disclosure("clips", counted(clips.length, "clip"), false, clipRows);
      return [
        chains.map((chain) => this.chainGroup(chain)),
        shown.clipList?.element ?? clipRows(),
        whole.map((item) => this.row(item, file.error === null ? "Rest pose" : "Could not be linted", "")),
      ];
    };
    const level = gravest([...findings, ...clips, ...whole].map((item) => item.level));
    const summary = [symbol(level), fileName(file.path, file.path), html("span", { class: "value" }, findings.length || "")];
    const isOpen = this.shown.length === 1 || (place < OPEN_FILES && (chains.length > 0 || file.error !== null));
    shown.section = disclosure("file", summary, isOpen, body);
    return shown.section.element;
  }
}
