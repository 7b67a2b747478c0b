import { VIEW_NAMES } from "./camera.js";
import { capitalised, fill, html, pathThrough, svg, svgPath } from "./dom.js";
import { valueText } from "./reading.js";
import { nearest } from "./recording.js";

/** Half the width of the scrubber's thumb, so that a frame is at the same place on both. */
const INSET = 8;

const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** How a unit is plotted: the least span of the axis, and the level that it always takes in. */
const UNITS = {
  area: { least: (values) => 0.1 * peak(values) },
  ratio: { least: () => 0.1, base: 1 },
  share: { least: (values, limit) => 4 * limit, base: 0 },
  degrees: { least: () => 1, base: 0 },
  length: { least: (values, limit) => 4 * limit, base: 0 },
};

function inUnit(plot, unit) {
  const { least, base } = Object.hasOwn(UNITS, unit) ? UNITS[unit] : { least: () => 0, base: 0 };
  const limit = peak(plot.limits.map(([value]) => value));
  const text = (value) => valueText(unit, value, limit);
  const textAt = (index) => text(plot.values[nearest(plot.indices, index)]);
  return { text, textAt, ...plot, base, least: least(plot.values, limit) };
}

/** Of a curve with a series for each view, the one on stage. */
function seriesOf(label, series, planes, view) {
  if (series.length === 1 || series[0].length === 0) return { name: label, values: series[0] };
  if (view !== null) return { name: `${label}, ${VIEW_NAMES[view].toLowerCase()}`, values: series[view] };
  // A report merged from others knows the planes, but not which way is up.
  const largest = series.reduce((a, b) => (peak(b) > peak(a) ? b : a));
  return { name: `${label}, ${planes[series.indexOf(largest)]}`, values: largest };
}

/** A curve of the whole rig. */
function plotOf(name, { curves, item: { clip, finding }, recording: { plots, planes, hasEveryPlot }, view, reading }) {
  const { check, label, unit } = curves[name];
  const [, status, reason] = clip.checks.find(([id]) => id === check) ?? [];
  const series = seriesOf(capitalised(label), plots.curves[name], planes, view);
  if (status === "skipped") series.values = [];
  const whyNone = reason ? `Not measured: ${reason}` : hasEveryPlot ? "Not measured" : "Left out for speed; --clip plots it";
  const isOwn = !reading && finding?.curve === name;
  return inUnit({ ...series, indices: plots.indices, limits: plots.lines[name] ?? [], isOwn, whyNone }, unit);
}

/** The finding's own number. It takes the place of the rig's curve of the same thing, and of that curve's limits. */
function ownPlot({ item: { finding }, reading }, ofRig) {
  const { unit, limit } = finding;
  const hasLimit = ofRig?.limits.some(([value]) => value === limit) && ofRig.limits.every(([value]) => value >= 0);
  // A limit on a ratio holds both ways.
  const level = unit === "ratio" && reading.values.length > 1 && limit > 1 !== finding.number > 1 ? 1 / limit : limit;
  const where = reading.isLimitedThroughout ? "" : ` on frame ${finding.worst}`;
  const limits = hasLimit ? ofRig.limits : [[level, `limit ${valueText(unit, level)}${where}`]];
  return inUnit({ ...reading, limits, isOwn: true, limitAt: where ? reading.measured : undefined }, unit);
}

function plotsOf(player) {
  const { item, recording, reading } = player;
  const plots = new Map(Object.keys(recording.plots.curves).map((name) => [name, plotOf(name, player)]));
  if (!reading) return [...plots.values()];
  const own = ownPlot(player, plots.get(item.finding.curve));
  if (reading.values.length > 1) plots.delete(item.finding.curve);
  return [own, ...plots.values()];
}

function rangeOf(plot) {
  const all = [plot.values, plot.limits.map(([value]) => value), plot.base ?? []].flat();
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const spare = Math.max(0, (plot.least || (low === high ? 1 : 0)) - (high - low)) / 2;
  return [low - spare, high + spare];
}

/** The plots of the player's clip, on the scrubber's timeline. */
export class Plots {
  constructor(element, player, seek) {
    this.clip = player.item.clip;
    this.finding = player.item.finding;
    this.rows = plotsOf(player).map((plot) => this.row(plot, seek));
    fill(element, this.rows.map((row) => row.element));
    for (const row of this.rows) if (row.chart) this.draw(row);
  }

  row(plot, seek) {
    const { isOwn, whyNone } = plot;
    const limits = plot.values.length > 0 ? plot.limits.map(([, text]) => text).filter(Boolean) : [];
    const name = html("span", { class: "plot-name", title: plot.name }, plot.name, html("small", {}, limits.join(", ")));
    const track = (...cells) => html("div", { class: `track plot${isOwn ? " own" : ""}` }, name, cells);
    if (plot.values.length === 0) {
      return { element: track(html("span", { class: "unmeasured" }, whyNone)) };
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
    const [start, end] = plot.limitAt === undefined ? [0, width] : [x(plot.limitAt - 0.5) - INSET, x(plot.limitAt) + INSET];
    Object.assign(row, { x, y, height, cursor: svg("path", { class: "cursor" }), dot: svg("circle", { r: 3.5 }) });
    fill(
      chart,
      svgPath("band", bands.join("")),
      svgPath("limit", plot.limits.map(([value]) => `M${start} ${y(value)}H${end}`).join("")),
      svgPath("curve", plot.values.length > 1 ? curve(plot) : `${curve(plot)}V${y(plot.base ?? low)}`),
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
      readout.textContent = plot.textAt(index);
    }
  }
}
