import { VIEW_NAMES } from "./camera.js";
import { fill, html, numberText, pathThrough, svg, svgPath } from "./dom.js";
import { nearest } from "./recording.js";

/** Half the width of the scrubber's thumb, so that a frame is at the same place on both. */
const INSET = 8;

const peak = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function areaPlot({ plots }, view) {
  // A report merged from others knows the planes, but not which way is up.
  const largest = plots.areas.reduce((a, b) => (peak(b.values) > peak(a.values) ? b : a));
  const area = view === null ? largest : plots.areas[view];
  const seenFrom = view === null ? area.plane : VIEW_NAMES[view].toLowerCase();
  const name = plots.areas.length > 1 ? `Area, ${seenFrom}` : "Area";
  return { name, values: area.values, limits: [], least: 0.1 * peak(area.values) };
}

function ratioPlot({ plots, limits }) {
  const drift = limits.drift === undefined || plots.ratio.length === 0 ? [] : [limits.drift, -limits.drift];
  return {
    name: "Size ratio",
    check: "area-drift",
    values: plots.ratio,
    text: (value) => `×${numberText(value)}`,
    limits: drift.map((share, i) => [
      plots.ratio[0] * (1 + share),
      i === 0 ? `should end within ${numberText(100 * share)}%` : "",
    ]),
    least: 0.1,
  };
}

function skewPlot({ plots, limits }, finding, pictures) {
  const own = pictures.filter((picture) => picture.mark?.axes);
  const levels = limits.warn === undefined ? [] : [["error", limits.error], ["warning", limits.warn]];
  if (levels.length === 0 && finding?.check === "shear") levels.push(["limit", finding.limit]);
  const ofAnyNode = { indices: plots.indices, values: plots.skew };
  const ofFinding = {
    name: `Skew, ${finding?.node}`,
    indices: own.map((picture) => picture.index),
    values: own.map((picture) => Math.abs(90 - picture.mark.angle)),
    behind: ofAnyNode,
  };
  return {
    ...(own.length > 0 ? ofFinding : { name: "Skew", ...ofAnyNode }),
    check: "shear",
    text: (value) => `${value.toFixed(1)}°`,
    limits: levels.map(([name, value]) => [value, `${name} ${numberText(value)}°`]),
    zero: true,
    least: 1,
  };
}

function offsetPlot({ plots, limits }, finding, clip) {
  const check = "anchor-displacement";
  const limit = finding?.check === check ? finding.limit : limits.offset;
  const isSkipped = clip.checks.some(([id, status]) => id === check && status === "skipped");
  return {
    name: "Anchor offset",
    check,
    values: isSkipped ? [] : plots.offset,
    text: (value) => numberText(Math.abs(value) < 1e-3 * (limit ?? 0) ? 0 : value), // rounding noise
    limits: limit === undefined ? [] : [[limit, `limit ±${numberText(limit)}`], [-limit, ""]],
    zero: true,
    least: 4 * (limit ?? 0),
  };
}

function rangeOf(plot) {
  const all = [plot.values, plot.behind?.values ?? [], plot.limits.map(([value]) => value), plot.zero ? [0] : []].flat();
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const spare = Math.max(0, (plot.least || (low === high ? 1 : 0)) - (high - low)) / 2;
  return [low - spare, high + spare];
}

/** The four plots of a clip, on the scrubber's timeline. */
export class Plots {
  constructor(element, { clip, finding }, recording, pictures, view, seek) {
    this.clip = clip;
    this.finding = finding;
    const plots = [
      areaPlot(recording, view),
      ratioPlot(recording),
      skewPlot(recording, finding, pictures),
      offsetPlot(recording, finding, clip),
    ];
    this.rows = plots.map((plot) => this.row({ indices: recording.plots.indices, text: numberText, ...plot }, seek));
    fill(element, this.rows.map((row) => row.element));
    for (const row of this.rows) if (row.chart) this.draw(row);
  }

  row(plot, seek) {
    const isOwn = plot.check !== undefined && plot.check === this.finding?.check;
    const limits = plot.values.length > 0 ? plot.limits.map(([, text]) => text).filter(Boolean).reverse() : [];
    const name = html("span", { class: "plot-name", title: plot.name }, plot.name, html("small", {}, limits.join(", ")));
    const track = (...cells) => html("div", { class: `track plot${isOwn ? " own" : ""}` }, name, cells);
    if (plot.values.length === 0) {
      const reason = this.clip.checks.find(([id]) => id === (plot.check ?? "area-drift"))?.[2];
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
