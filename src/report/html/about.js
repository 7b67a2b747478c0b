import { byId, capitalised, counted, fill, html, numberText, sentence, symbol } from "./dom.js";

export const heading = (level, title, ...places) => [
  html("h2", {}, html("span", { class: `badge ${level}` }, symbol(level), level.replace("-", " ")), title),
  html("p", { class: "place" }, places.filter(Boolean).join(" · ")),
];

export const fact = (name, ...text) => html("p", { class: "fact" }, html("b", {}, name), html("span", {}, text));

function aboutFinding({ file, finding, level }) {
  const place = finding.line > 0 ? `${file.path}:${finding.line}` : file.path;
  return [
    heading(level, finding.check, place, finding.when, finding.skin && `skin ${finding.skin}`),
    html("p", { class: "message" }, sentence(finding.message.replace(/^(the|in) /, capitalised))),
    level === "waived" ? fact("Waived", finding.waived) : fact("Fix", sentence(finding.fix)),
  ];
}

function aboutClip({ file, clip, level }) {
  const checks = clip.checks.map(([check, status, reason]) =>
    html("li", {}, symbol(status === "failed" ? level : status), `${check} ${status}`, reason && `: ${reason}`),
  );
  return [
    heading(level, clip.name, file.path, `${counted(clip.frames, "frame")} at ${numberText(clip.fps, 5)} fps`),
    html("ul", { class: "checks" }, checks),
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
    finding?.affected && fact(capitalised(finding.affectedHeading), finding.affected),
    finding && fact("Cause", finding.path),
    finding && Object.hasOwn(reasons, finding.check) && fact("Why it matters", reasons[finding.check]),
    skipped.map(([check, , reason]) => fact("Not checked", `${check}: ${reason}`)),
    file.unsimulated.length > 0 && fact("Not simulated", file.unsimulated.join("; ")),
    file.notices.map((notice) => fact("Note", notice)),
  ];
}

/** Fills in the words above and below the player. `reasons` says why each check matters. */
export function describe(item, reasons) {
  const about = item?.finding ? aboutFinding : item?.clip ? aboutClip : aboutFile;
  fill(byId("about"), item ? about(item) : html("p", { class: "message" }, "No file was linted."));
  fill(byId("details"), item && detailsOf(item, reasons));
}
