import { byId, capitalised, counted, fill, html, numberText, sentence, symbol } from "./dom.js";

const badge = (level) => html("span", { class: `badge ${level}` }, symbol(level), level.replace("-", " "));

/** It takes one level, or a list of them. */
export const heading = (levels, title, ...places) => [
  html("h2", {}, [levels].flat().map(badge), title),
  html("p", { class: "place" }, places.filter(Boolean).join(" · ")),
];

export const fact = (name, ...text) => html("p", { class: "fact" }, html("b", {}, name), html("span", {}, text));

/** It may start with a name, whose letters stay as they are. */
export const message = (text) => html("p", { class: "message" }, sentence(text.replace(/^(the|in|much) /, capitalised)));

function chainText({ finding, chainLength }) {
  if (finding.follows) return `This may follow from ${finding.follows}, so mend that first and lint again.`;
  return `A chain of ${chainLength} causes starts at ${finding.cause}. The others may follow from it, so mend it first and lint again.`;
}

const placeOf = (path, clipFile) => (clipFile ? `${clipFile}, on ${path}` : path);

/** Where it is, a headline, and a fact to a line. */
export function findingWords(levels, finding, place) {
  const variant = finding.scene ? `scene ${finding.scene}` : finding.skin && `skin ${finding.skin}`;
  return [
    heading(levels, finding.check, placeOf(place, finding.clipFile), finding.when, variant),
    message(finding.headline),
    html("div", { class: "facts" }, finding.facts.map(([label, text]) => fact(label && capitalised(label.replace(/:$/, "")), text))),
  ];
}

function aboutFinding(item) {
  const { file, finding, level } = item;
  return [
    findingWords(level, finding, finding.line > 0 && !finding.clipFile ? `${file.path}:${finding.line}` : file.path),
    finding.control ? fact("Control", finding.control) : item.chainLength > 1 && fact("Chain", chainText(item)),
    finding.baselined && fact("Known", `The baseline has this ${finding.severity}, and it is no worse.`),
    level === "waived" ? fact("Waived", finding.waived || "No reason is given.") : finding.fix && fact("Fix", sentence(finding.fix)),
  ];
}

function aboutClip({ file, clip, checks, level }) {
  const line = (each) => html("li", {}, symbol(each.level), `${each.check} ${each.status}`, each.reason && `: ${each.reason}`);
  return [
    heading(level, clip.name, placeOf(file.path, clip.clipFile), `${counted(clip.frames, "frame")} at ${numberText(clip.fps, 5)} fps`),
    html("ul", { class: "checks" }, checks.map(line)),
  ];
}

function aboutFile({ file, level }) {
  const title = file.error === null ? "No findings" : "Could not be linted";
  const text = file.error ?? "No clip is listed for this file, and its rest pose has no findings.";
  return [heading(level, title, file.path), html("p", { class: "message" }, text)];
}

function detailsOf({ file, finding, clip }, reasons) {
  const skipped = finding && clip ? clip.checks.filter(([, , reason]) => reason) : [];
  return [
    finding && fact("Cause", finding.path),
    finding && Object.hasOwn(reasons, finding.check) && fact("Why it matters", reasons[finding.check]),
    skipped.map(([check, , reason]) => fact("Not checked", `${check}: ${reason}`)),
    file.unsimulated.length > 0 && fact("Not simulated", file.unsimulated.join("; ")),
    file.notices.map((notice) => fact("Note", notice)),
  ];
}

/** Fills in the words above and below the player. `reasons` says why each check matters. */
export function describe(item, reasons, whyNone) {
  const about = item?.finding ? aboutFinding : item?.clip ? aboutClip : aboutFile;
  fill(byId("about"), item ? about(item) : html("p", { class: "message" }, whyNone));
  fill(byId("details"), item && detailsOf(item, reasons));
}
