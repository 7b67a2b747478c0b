import { fact, findingWords, heading, message } from "./about.js";
import { byId, capitalised, counted, fill, html, numberText, percentText, sentence } from "./dom.js";

function messageOf({ file, change }, tolerance) {
  if (!change) return file.error ?? "The two versions have nothing in common";
  const still = `no ${file.byJoints ? "joint" : "vertex"} moves by more than ${percentText(tolerance)} of the height`;
  const messages = {
    same: change.recording?.pictures.length > 0 ? `What it draws has changed. Of what both versions have, ${still}` : capitalised(still),
    renamed: `It was ${change.oldName}, and ${still}`,
    added: "Only the new version has it",
    removed: "Only the old version has it",
  };
  return messages[change.status] ?? change.message.replace(/^(moves|lasts|the|frame) /, capitalised);
}

function aboutOutcome({ file, outcome, level }) {
  const isGone = level === "repaired" || level === "mended";
  const facts = [["Was", outcome.was], ["Repair", outcome.repair], ["It moved", outcome.moved], ["Declined", outcome.reason],
    [level === "declined" ? "By hand" : "Fix", !isGone && outcome.fix]];
  return [
    findingWords([level, outcome.severity], isGone ? { ...outcome, headline: `Before, ${outcome.headline}` } : outcome, file.title),
    facts.map(([name, text]) => text && fact(name, sentence(text))),
  ];
}

function aboutChange(item, tolerance) {
  const { file, clip, name, level } = item;
  return [
    heading(level, name, file.title, clip && `${counted(clip.frames, "frame")} at ${numberText(clip.fps, 5)} fps`),
    html("p", { class: "message" }, sentence(messageOf(item, tolerance))),
  ];
}

/** Fills in the words above and below the player. */
export function describeChange(item, tolerance, whyNone) {
  const about = item?.outcome ? aboutOutcome : aboutChange;
  fill(byId("about"), item ? about(item, tolerance) : message(whyNone));
  fill(byId("details"), item?.file.facts.map(([label, text]) => fact(capitalised(label), text)));
}

/** What the player says of a diff's pictures, given the names of the two versions. */
export const onionSkinWords = (older, newer) => ({
  other: older,
  legend(finding, pictures) {
    const hasMesh = (outlines) => outlines?.[0].length > 0;
    return [
      ["played", newer, pictures.some((picture) => hasMesh(picture.played))],
      ["ghost", older, pictures.some((picture) => hasMesh(picture.ghost))],
      ["part", finding?.node, pictures.some((picture) => hasMesh(picture.mark?.part))],
      ["second-part", `${finding?.node}, ${older.toLowerCase()}`, pictures.some((picture) => hasMesh(picture.mark?.secondPart))],
      ["move", "The farthest move, as a share of the height", pictures.some((picture) => picture.gaps.length > 0)],
      ["bones", "Bones", true],
    ];
  },
  shortfall({ change: { status }, clip }, recording, pictures) {
    if (pictures.length > 0) {
      const isThinned = clip && pictures.length < clip.frames;
      return isThinned ? `To keep the page small, ${pictures.length} of the clip's ${clip.frames} frames are drawn.` : "";
    }
    if (!["changed", "added", "removed"].includes(status)) return "";
    return "To keep the page small, the pictures were left out. Compare this clip alone, with --clip, to get them.";
  },
  gap: ({ offset }) => percentText(offset),
});
