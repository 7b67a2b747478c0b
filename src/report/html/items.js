// The items of a report: findings, clips, and files that have neither.
import { searchText } from "./list.js";

/** Gravest first. */
export const LEVELS = ["unread", "error", "warning", "note", "baselined", "waived", "quiet"];

export const gravest = (levels) => [...LEVELS, "passed"].find((level) => levels.includes(level)) ?? "skipped";

function levelOf({ quiet, waived, baselined, severity }) {
  if (waived !== undefined) return "waived";
  if (quiet) return "quiet";
  return baselined ? "baselined" : severity;
}

/** Each check of a clip, with the level of the findings that made it fail. */
function checksOf(clip, levelsIn) {
  return clip.checks.map(([check, status, reason]) => {
    const levels = [clip.index, null].flatMap((index) => levelsIn.get(`${check} ${index}`) ?? []);
    const failedAs = levels.length > 0 ? gravest(levels) : "warning";
    return { check, status, reason, level: status === "failed" ? failedAs : status };
  });
}

/** All that a search for a finding may name. */
export const findingText = (path, finding) =>
  searchText(path, ...["clipFile", "when", "skin", "scene", "control", "cause", "node", "affected", "check", "kind", "severity"].map((field) => finding[field]));

/** A file's items: its findings by cause, its clips, and the file itself if it has nothing else. */
export function itemsOf(file) {
  const clipsByIndex = new Map(file.clips.map((clip) => [clip.index, clip]));
  const chainLengths = new Map();
  for (const [{ chain }] of file.causes) chainLengths.set(chain, (chainLengths.get(chain) ?? 0) + 1);
  const causes = file.causes.map((findings) =>
    findings.map((finding) => ({
      file,
      finding,
      id: finding.id,
      check: finding.check,
      clip: clipsByIndex.get(finding.clip),
      level: levelOf(finding),
      chainLength: chainLengths.get(finding.chain),
      text: searchText(findingText(file.path, finding), levelOf(finding)),
    })),
  );
  const findings = causes.flat();
  const levelsIn = new Map();
  for (const { check, finding, level } of findings) {
    const key = `${check} ${finding.clip}`;
    levelsIn.set(key, [gravest([level, ...(levelsIn.get(key) ?? [])])]);
  }
  const clips = file.clips.map((clip) => {
    const checks = checksOf(clip, levelsIn);
    const level = gravest(checks.map((check) => check.level));
    const failed = checks.filter(({ status }) => status === "failed").map(({ check }) => check);
    return { file, clip, checks, level, id: `${file.path}:${clip.index}`, text: searchText(file.path, clip.clipFile, clip.name, ...failed) };
  });
  const isBare = findings.length + clips.length === 0;
  const whole = { file, id: file.path, level: file.error === null ? "passed" : "unread", text: searchText(file.path) };
  // A large run leaves findings out, and their clips still tell of them.
  const levels = new Set([...findings, ...clips, ...(isBare ? [whole] : [])].map(({ level }) => level));
  const faults = LEVELS.filter((level) => levels.has(level));
  const isClean = faults.every((level) => level === "quiet");
  return { file, causes, clips, whole: isBare ? [whole] : [], levels: isClean ? [...faults, "passed"] : faults };
}
