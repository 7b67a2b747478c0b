import { VIEW_NAMES } from "./camera.js";
import { capitalised, fill, html, numberText, pathThrough, percentText, svg, svgPath } from "./dom.js";
import { nearest } from "./recording.js";

/** Half the width of the scrubber's thumb, so that a frame is at the same place on both. */
const INSET = 8;

const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/**
 * How a unit is plotted: a value's text, the least span of the axis, whether the axis takes in zero, and the lines that
 * a finding's own limit makes. A ratio's limit is relative to the first frame, so it makes none.
 */
const UNITS = {
  area: { least: (values) => 0.1 * peak(values) },
  ratio: { text: (value) => `×${numberText(value)}`, least: () => 0.1, linesAt: null },
  share: { text: (value) => percentText(value < 5e-6 ? 0 : value), least: (values, limit) => 4 * limit, zero: true, linesAt: null },
  degrees: {
    text: (value) => `${value.toFixed(1)}°`,
    least: () => 1,
    zero: true,
    linesAt: (limit) => [[limit, `limit ${numberText(limit)}°`]],
  },
  length: {
    text: (value, limit) => numberText(Math.abs(value) < 1e-3 * limit ? 0 : value), // rounding noise
    least: (values, limit) => 4 * limit,
    zero: true,
    linesAt: (limit) => [[limit, `limit ±${numberText(limit)}`], [-limit, ""]],
  },
};
const OTHER_UNIT = {
  text: (value) => numberText(value),
  least: () => 0,
  linesAt: (limit) => [[limit, `limit ${numberText(limit)}`]],
};

/** Of a curve with a series for each view, the one on stage. */
function seriesOf(label, series, planes, view) {
  if (series.length === 1) return { name: label, values: series[0] };
  if (view !== null) return { name: `${label}, ${VIEW_NAMES[view].toLowerCase()}`, values: series[view] };
  // A report merged from others knows the planes, but not which way is up.
  const largest = series.reduce((a, b) => (peak(b) > peak(a) ? b : a));
  return { name: `${label}, ${planes[series.indexOf(largest)]}`, values: largest };
}

function plotOf(name, { curves, item: { clip, finding }, recording: { plots, planes }, pictures, view }) {
  const { check, label, unit } = curves[name];
  const { text, least, zero, linesAt } = { ...OTHER_UNIT, ...UNITS[unit] };
  const isOwn = finding?.curve === name;
  let limits = plots.lines[name] ?? [];
  if (isOwn && linesAt && !limits.some(([value]) => value === finding.limit)) limits = linesAt(finding.limit);
  const limit = peak(limits.map(([value]) => value));
  const [, status, reason] = clip.checks.find(([id]) => id === check) ?? [];
  let shown = { indices: plots.indices, ...seriesOf(capitalised(label), plots.curves[name], planes, view) };
  if (status === "skipped") shown.values = [];
  // Where the finding's axes are drawn, the plot follows their angle, over the curve of the whole rig.
  const marked = isOwn ? pictures.filter((picture) => picture.mark?.axes) : [];
  if (marked.length > 0) {
    shown = {
      name: `${shown.name}, ${finding.node}`,
      indices: marked.map((picture) => picture.index),
      values: marked.map((picture) => Math.abs(90 - picture.mark.angle)),
      behind: shown,
    };
  }
  // Where a second pose is drawn, the plot follows that, of which the clip's own curve may know nothing.
  const compared = isOwn ? pictures.filter((picture) => picture.second) : [];
  if (compared.length > 0) {
    shown.indices = compared.map((picture) => picture.index);
    shown.values = compared.map((picture) => picture.mark.apart);
  }
  return { ...shown, isOwn, reason, limits, zero, least: least(shown.values, limit), text: (value) => text(value, limit) };
}

function rangeOf(plot) {
  const all = [plot.values, plot.behind?.values ?? [], plot.limits.map(([value]) => value), plot.zero ? [0] : []].flat();
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const spare = Math.max(0, (plot.least || (low === high ? 1 : 0)) - (high - low)) / 2;
  return [low - spare, high + spare];
}

/** The plots of the player's clip, on the scrubber's timeline. */
export class Plots {
  constructor(element, player, seek) {
    this.clip = player.item.clip;
    this.finding = player.item.finding;
    this.rows = Object.keys(player.recording.plots.curves).map((name) => this.row(plotOf(name, player), seek));
    // The plot of two poses goes straight under their picture.
    if (player.pictures.some((picture) => picture.second)) {
      this.rows.sort((a, b) => Boolean(b.plot?.isOwn) - Boolean(a.plot?.isOwn));
    }
    fill(element, this.rows.map((row) => row.element));
    for (const row of this.rows) if (row.chart) this.draw(row);
  }

  row(plot, seek) {
    const { isOwn, reason } = plot;
    const limits = plot.values.length > 0 ? plot.limits.map(([, text]) => text).filter(Boolean) : [];
    const name = html("span", { class: "plot-name", title: plot.name }, plot.name, html("small", {}, limits.join(", ")));
    const track = (...cells) => html("div", { class: `track plot${isOwn ? " own" : ""}` }, name, cells);
    if (plot.values.length === 0) {
      return { element: track(html("span", { class: "unmeasured" }, `Not measured${reason ? `: ${reason}` : ""}`)) };
    }
    const extremes = [Math.min(...plot.values), Math.max(...plot.values)].map((value) => plot.text(value));
    const chart = svg("svg", { role: "img", "aria-label": `${plot.name}: ${extremes.join(" to ")}` });
    const scrub = (event) => {
      const { left, width } = chart.getBoundingClientRect();
      if (event.buttons === 1) seek(((event.clientX - left - INSET) / (width - 2 * INSET)) * (this.clip.frames - 1));
    };
    chart.addEventListener("pointerdown", (event) => chart.setPointerCapture(event.pointerId));
    chart.addEventListener("pointerdown", scrub);
    chart.addEventListener("pointermove", scrub);
    const readout = html("span", { class: "readout" });
    return { plot, chart, readout, element: track(chart, readout) };
  }

  draw(row) {
    const { plot, chart } = row;
    const { width, height } = chart.getBoundingClientRect();
    const [low, high] = rangeOf(plot);
    const x = (index) => INSET + (index / Math.max(1, this.clip.frames - 1)) * (width - 2 * INSET);
    const y = (value) => height - 5 - ((value - low) / (high - low)) * (height - 10);
    const curve = ({ indices, values }) => pathThrough(values.map((value, i) => [x(indices[i]), y(value)]));
    const bands = (this.finding?.frames ?? []).map(([first, last]) => {
      const [from, to] = [x(first - this.clip.first - 0.5), x(last - this.clip.first + 0.5)];
      return `M${from} 0H${to}V${height}H${from}z`;
    });
    Object.assign(row, { x, y, height, cursor: svg("path", { class: "cursor" }), dot: svg("circle", { r: 3.5 }) });
    fill(
      chart,
      svgPath("band", bands.join("")),
      svgPath("limit", plot.limits.map(([value]) => `M0 ${y(value)}H${width}`).join("")),
      plot.behind && svgPath("curve behind", curve(plot.behind)),
      svgPath("curve", curve(plot)),
      row.cursor,
      row.dot,
    );
  }

  moveTo(index) {
    for (const { plot, chart, readout, x, y, height, cursor, dot } of this.rows) {
      if (!chart) continue;
      const place = nearest(plot.indices, index);
      cursor.setAttribute("d", `M${x(index)} 0V${height}`);
      dot.setAttribute("cx", x(plot.indices[place]));
      dot.setAttribute("cy", y(plot.values[place]));
      readout.textContent = plot.text(plot.values[place]);
    }
  }
}
