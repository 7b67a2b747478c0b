import { fact, heading } from "./about.js";
import { byId, capitalised, counted, fill, html, numberText, percentText, sentence } from "./dom.js";

function messageOf({ file, change }, tolerance) {
  if (!change) return file.error ?? "The two versions have nothing in common";
  const still = `no ${file.byJoints ? "joint" : "vertex"} moves by more than ${percentText(tolerance)} of the height`;
  const messages = {
    same: capitalised(still),
    renamed: `It was ${change.oldName}, and ${still}`,
    added: "Only the new version has it",
    removed: "Only the old version has it",
  };
  return messages[change.status] ?? change.message.replace(/^(moves|lasts|the|frame) /, capitalised);
}

/** Fills in the words above and below the player. */
export function describeChange(item, tolerance) {
  if (!item) return fill(byId("about"), html("p", { class: "message" }, "No rig changed."));
  const { file, clip, name, status } = item;
  fill(
    byId("about"),
    heading(status, name, file.title, clip && `${counted(clip.frames, "frame")} at ${numberText(clip.fps, 5)} fps`),
    html("p", { class: "message" }, sentence(messageOf(item, tolerance))),
  );
  fill(byId("details"), file.facts.map(([label, text]) => fact(capitalised(label), text)));
}

/** What the player says of a diff's pictures. */
export const ONION_SKIN_WORDS = {
  legend(finding, pictures) {
    const hasMesh = (outlines) => outlines?.[0].length > 0;
    return [
      ["played", "New", pictures.some((picture) => hasMesh(picture.played))],
      ["ghost", "Old", pictures.some((picture) => hasMesh(picture.ghost))],
      ["move", "The farthest move, as a share of the height", pictures.some((picture) => picture.gaps.length > 0)],
      ["bones", "Bones", true],
    ];
  },
  shortfall({ status, clip }, recording, pictures) {
    if (pictures.length > 0) {
      const isThinned = clip && pictures.length < clip.frames;
      return isThinned ? `To keep the page small, ${pictures.length} of the clip's ${clip.frames} frames are drawn.` : "";
    }
    if (!["changed", "added", "removed"].includes(status)) return "";
    return "To keep the page small, the pictures were left out. Compare this clip alone, with --clip, to get them.";
  },
  gap: ({ offset }) => percentText(offset),
};
