import { project } from "./camera.js";
import { clamp, fill, pathThrough, svg, svgPath, svgText } from "./dom.js";

const along = ([x, y], [dx, dy], length) => [x + dx * length, y + dy * length];

const circleAt = ([x, y], radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const diamondAt = ([x, y]) => `M${x} ${y - 7}l7 7l-7 7l-7-7z`;

/** The farthest that a corner of either outline is from every corner of the other. */
function distanceBetween(first, second) {
  const toNearest = ([x, y], others) => Math.min(...others.map(([u, v]) => Math.hypot(x - u, y - v)));
  if (first.length === 0 || second.length === 0) return 0;
  return Math.max(...first.map((at) => toNearest(at, second)), ...second.map((at) => toNearest(at, first)));
}

/** The view that looks most squarely at a picture's fault. */
export function bestView(picture, viewCount) {
  const [a, b] = picture.mark?.axes ?? [];
  const [gap] = picture.gaps;
  const seenLength = ([from, to], view) => Math.hypot(...project(to.map((at, i) => at - from[i]), view));
  const scores = Array.from({ length: viewCount }, (_, view) => {
    if (picture.mark?.shift) return seenLength(picture.mark.shift, view);
    if (picture.second) return distanceBetween(picture.played[view].flat(), picture.second[view].flat());
    if (!a) return gap ? seenLength([gap.home, gap.at], view) : 0;
    const [[ax, ay], [bx, by]] = [project(a, view), project(b, view)];
    return Math.abs(ax * by - ay * bx);
  });
  // A figure is hardest to recognise from above.
  const weighted = scores.map((score, view) => score * [1, 0.9, 0.5][view]);
  return weighted.indexOf(Math.max(...weighted));
}

/** Draws one picture, from one view, in pixels. */
class Painter {
  constructor(picture, view, toPixels, width, height) {
    Object.assign(this, { picture, view, toPixels, width, height });
  }

  place(point) {
    return this.toPixels(project(point, this.view));
  }

  outline(kind, outlines) {
    const rings = outlines?.[this.view] ?? [];
    return svgPath(kind, rings.map((ring) => `${pathThrough(ring.map(this.toPixels))}z`).join(""));
  }

  /** Beside a point, on the side that has room. */
  label(kind, [x, y], text) {
    const onLeft = x + 20 + 7.5 * text.length > this.width && x > this.width / 2;
    const at = [x + (onLeft ? -14 : 14), clamp(y + 4, 14, this.height - 6)];
    return svgText(`label ${kind}`, at, text, onLeft ? "end" : "start");
  }

  floor() {
    const y = Math.max(this.toPixels([0, this.picture.floor])[1], -1);
    if (this.picture.floor === null || this.view === 2 || y > this.height) return null;
    return [svgPath("ground", `M0 ${y}H${this.width}V${this.height}H0z`), svgPath("floor", `M0 ${y}H${this.width}`)];
  }

  skeleton(parents) {
    const joints = this.picture.joints.map((joint) => this.place(joint));
    const bones = joints.map((joint, i) => (parents[i] < 0 ? "" : pathThrough([joints[parents[i]], joint])));
    return [svgPath("bones", bones.join("")), svgPath("joints", joints.map((at) => circleAt(at, 2)).join(""))];
  }

  pivot(name) {
    const { pivot, axes } = this.picture.mark ?? {};
    if (!pivot) return null;
    const at = this.place(pivot);
    // Its name must cover neither the axes nor a shift.
    const isNearShift = this.picture.mark.shift?.some((end) => Math.abs(at[1] - this.place(end)[1]) < 30);
    const isClear = !isNearShift && (!axes || Math.abs(at[1] - this.place(this.picture.mark.node)[1]) > 70);
    return [svgPath("pivot", diamondAt(at)), isClear && this.label("cause", at, name)];
  }

  /** The axes are in space, so the arc between them is foreshortened as they are. */
  axes(length) {
    const { axes, node, names } = this.picture.mark ?? {};
    if (!axes) return null;
    const origin = this.place(node);
    const tip = (direction, pixels) => {
      const [dx, dy] = project(direction, this.view);
      return along(origin, [dx, -dy], pixels / (Math.hypot(...direction) || 1));
    };
    const between = (share) => axes[0].map((first, i) => first * (1 - share) + axes[1][i] * share);
    const arc = Array.from({ length: 25 }, (_, i) => tip(between(i / 24), 0.42 * length));
    const centred = (at, text) => svgText("label fault", [at[0], at[1] + 4], text, "middle");
    const lines = pathThrough([tip(axes[0], length), origin, tip(axes[1], length)]);
    return [
      svgPath("wedge", `${pathThrough([origin, ...arc])}z`),
      svgPath("axes-edge", lines),
      svgPath("axes", lines),
      axes.map((axis, i) => centred(tip(axis, length + 10), names[i])),
    ];
  }

  /** The same axes seen face on, against the square that they should make. */
  trueAngle() {
    const { axes, angle } = this.picture.mark ?? {};
    if (!axes) return null;
    const side = this.width < 420 ? 28 : 44;
    const lean = [Math.cos((angle * Math.PI) / 180), -Math.sin((angle * Math.PI) / 180)];
    const origin = [14 + side * 0.8, this.height - 14];
    const cell = (second) => {
      const corner = along(origin, [1, 0], side);
      return `${pathThrough([origin, corner, along(corner, second, side), along(origin, second, side)])}z`;
    };
    return [svgPath("part", cell(lean)), svgPath("ghost", cell([0, -1]))];
  }

  /** From a point of the part in the second pose, which is hollow, to the same point in the file. */
  shift(text) {
    if (!this.picture.mark?.shift) return null;
    const ends = this.picture.mark.shift.map((point) => this.place(point));
    const below = [(ends[0][0] + ends[1][0]) / 2, Math.min(Math.max(ends[0][1], ends[1][1]) + 20, this.height - 6)];
    return [
      svgPath("axes-edge", pathThrough(ends)),
      svgPath("shift", pathThrough(ends)),
      svgPath("contact", circleAt(ends[0], 3.5)),
      svgPath("contact off", circleAt(ends[1], 3.5)),
      text && svgText("label fault", below, text, "middle"),
    ];
  }

  gap({ at, home, offset, limit }, text) {
    const [from, to] = [this.place(home), this.place(at)];
    if (Math.abs(offset) <= limit) return svgPath("contact", circleAt(to, 4));
    return [
      svgPath("gap", `${pathThrough([from, to])}M${from[0] - 8} ${from[1]}h16`),
      svgPath("contact off", circleAt(to, 4.5)),
      text && this.label("fault", [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], text),
    ];
  }
}

/** `show` has the view, its camera, the joints' parents, the cause's name, a gap's words and number, a shift's number, which layers are on, and what paints the sprites. */
export function drawStage(element, picture, show) {
  const { width, height } = element.getBoundingClientRect();
  const toPixels = show.camera.aim(picture, width, height, show.isSmall ? 6 : 26);
  const painter = new Painter(picture, show.view, toPixels, width, height);
  show.paint?.((point) => painter.place(point));
  const figure = [
    painter.floor(),
    show.ghost && painter.outline("ghost-fill", picture.ghost),
    show.ghost && painter.outline("second-fill", picture.second),
    painter.outline("played", picture.played),
    painter.outline("part", picture.mark?.part),
    painter.outline("collider", picture.colliders),
    show.ghost && painter.outline("ghost", picture.ghost),
    show.ghost && picture.second && painter.outline("second", picture.second),
    // Where the two poses agree, the edge is the file's.
    picture.second && painter.outline("played-edge", picture.played),
    show.ghost && painter.outline("second-part", picture.mark?.secondPart),
    show.bones && painter.skeleton(show.parents),
  ];
  // Only the finding's own contact gets a number, unless there is no finding.
  const isOwn = (gap) => show.ownText && Math.abs(Math.abs(gap.offset) - picture.mark?.reading) <= 1e-4 * Math.abs(gap.offset);
  const labelled = show.cause === undefined ? picture.gaps[0] : picture.gaps.find(isOwn);
  const marks = !show.isSmall && [
    painter.pivot(show.cause),
    !picture.mark?.axes && picture.gaps.map((gap) => painter.gap(gap, gap === labelled && show.gapText(gap, show.ownText))),
    show.ghost && painter.shift(show.shiftText),
    painter.axes(clamp(height / 5, 40, 70)),
    svg("g", { class: "true-angle" }, painter.trueAngle()),
  ];
  fill(element, figure, marks);
}
