// An item is one thing that can be chosen from the list: a finding, a clip, or a file that was not read.

export const LEVELS = ["error", "warning", "note", "quiet", "waived"];

const levelOf = (finding) => (finding.waived !== undefined ? "waived" : finding.quiet ? "quiet" : finding.severity);

function clipLevel(clip, findings) {
  const statuses = clip.checks.map(([, status]) => status);
  if (!statuses.includes("failed")) return statuses.includes("passed") ? "passed" : "skipped";
  const own = findings.filter((item) => item.clip === clip || item.finding.clip === null);
  return LEVELS.find((level) => own.some((item) => item.level === level)) ?? "warning";
}

const searchText = (...parts) => parts.join("\n").toLowerCase();

/** A file's items: its findings by cause, its clips, and the file itself if it has nothing else. */
export function itemsOf(file) {
  const clipsByIndex = new Map(file.clips.map((clip) => [clip.index, clip]));
  const causes = file.causes.map((findings) =>
    findings.map((finding) => ({
      file,
      finding,
      id: finding.id,
      clip: clipsByIndex.get(finding.clip),
      level: levelOf(finding),
      text: searchText(file.path, finding.when, finding.cause, finding.node, finding.affected, finding.kind),
    })),
  );
  const findings = causes.flat();
  const clips = file.clips.map((clip) => ({
    file,
    clip,
    id: `${file.path}:${clip.index}`,
    level: clipLevel(clip, findings),
    text: searchText(file.path, clip.name),
  }));
  const isBare = findings.length + clips.length === 0;
  const whole = { file, id: file.path, level: file.error === null ? "passed" : "error", text: searchText(file.path) };
  return { file, causes, clips, whole: isBare ? [whole] : [] };
}
