// The message, the picture and the plot must give one number, so the last two take theirs from here.
import { capitalised, numberText, percentText } from "./dom.js";

/** As `value_text` writes them. */
const UNIT_TEXTS = {
  degrees: (value) => `${value.toFixed(1)}°`,
  ratio: (value) => `×${numberText(value)}`,
  share: (value) => percentText(value < 5e-6 ? 0 : value),
  length: (value, limit) => numberText(Math.abs(value) < 1e-3 * limit ? 0 : value), // rounding noise
};

export const valueText = (unit, value, limit = 0) => (Object.hasOwn(UNIT_TEXTS, unit) ? UNIT_TEXTS[unit](value, limit) : numberText(value));

/** A report that was merged has no marks, and the rig's curve serves where it has the finding's number. */
function fromCurve({ finding, clip }, plots) {
  const [values] = plots?.curves[finding.curve] ?? [];
  const at = plots?.indices.indexOf(finding.worst - clip?.first);
  const isSame = Math.abs(Math.abs(values?.[at]) / finding.number - 1) < 2e-3;
  return isSame && { indices: plots.indices, values: values.map(Math.abs) };
}

/**
 * A finding's own number: its name, its values on some frames, and the frame on which it is the message's. A number that
 * belongs to one event, such as a landing, has that frame alone.
 */
export function readingOf(item, recording, pictures) {
  const { finding, clip } = item;
  if (finding?.number === undefined) return null;
  const marked = recording?.marked.find(({ id }) => id === finding.id);
  const measured = marked?.measured ?? (clip ? finding.worst - clip.first : 0);
  const { indices, values } = marked?.gauge
    ? { indices: pictures.map(({ index }) => index), values: pictures.map(({ mark }) => mark.reading) }
    : fromCurve(item, recording?.plots) || { indices: [measured], values: [finding.number] };
  const name = marked?.gauge || capitalised(finding.check.replaceAll("-", " "));
  const textAt = (index) => {
    if (index === measured) return finding.value;
    return indices.includes(index) ? valueText(finding.unit, values[indices.indexOf(index)], finding.limit) : "";
  };
  return { name, indices, values, measured, textAt, isLimitedThroughout: marked?.isLimitedThroughout ?? true };
}

/** For the picture. Messages give a small change of size in percent, so a ratio has both. */
export function captionOf(reading, unit, index) {
  const text = reading?.textAt(index);
  if (!text) return "";
  const change = reading.values[reading.indices.indexOf(index)] - 1;
  const isChange = unit === "ratio" && reading.values.length > 1 && Math.abs(change) > 5e-4 && change < 1;
  return `${reading.name}: ${text}${isChange ? ` (${change > 0 ? "+" : ""}${percentText(change)})` : ""}`;
}
