import { clamp } from "./dom.js";
import { nearest } from "./recording.js";

export const VIEW_NAMES = ["Front", "Side", "Top"];

/** A point or direction on stage, as one view sees it. */
export const project = ([x, y, z], view) => [[x, y], [z, y], [x, -z]][view];

function boundsOf(points) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const point of points) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return { low, high };
}

function wholeFigure(picture, view, hasMesh) {
  const spots = [...picture.gaps.flatMap((gap) => [gap.at, gap.home]), ...(picture.mark?.shift ?? []), ...(hasMesh ? [] : picture.joints)];
  if (picture.mark?.axes) spots.push(picture.mark.node);
  // A sprite's clear margin can put its pivot outside all that is drawn.
  if (picture.mark?.pivot && picture.sprites.length > 0 && picture.gaps.length > 0) spots.push(picture.mark.pivot);
  const other = picture.second ?? picture.ghost;
  const outlines = [picture.played, other, picture.colliders].map((each) => each?.[view] ?? []);
  return [...outlines, [spots.map((spot) => project(spot, view))]].flat(2);
}

/** The part that a finding names, in both poses; or else its worst contact, or a diff's farthest move. */
function faultyPart({ mark, gaps }, view, hasMesh) {
  const part = [mark?.part, mark?.secondPart].flatMap((outlines) => outlines?.[view].flat() ?? []);
  const onView = (spots) => spots.filter(Boolean).map((spot) => project(spot, view));
  if (part.length > 0 || mark?.axes) return [...part, ...onView([mark.axes && mark.node, ...(mark.shift ?? [])])];
  if (gaps.length > 0) return onView([gaps[0].at, gaps[0].home]);
  return hasMesh ? [] : onView([mark?.node, ...(mark?.shift ?? [])]);
}

const hasMeshIn = (pictures, view) => pictures.some((picture) => picture.played[view].length > 0);

/** Not where the fault is the whole figure's, or nothing has moved. */
export const hasCloseUp = (pictures) => {
  const hasMesh = hasMeshIn(pictures, 0);
  return pictures.some((picture) => faultyPart(picture, 0, hasMesh).length > 0);
};

/** By picture, for those that have any points. */
const boundsIn = (pictures, pointsOf) =>
  new Map(pictures.map((picture) => [picture, pointsOf(picture)])
    .filter(([, points]) => points.length > 0).map(([picture, points]) => [picture, boundsOf(points)]));

const aroundAll = (bounds) => boundsOf(bounds.size > 0 ? [...bounds.values()].flatMap(({ low, high }) => [low, high]) : [[0, 0]]);

const largestIn = (bounds, axis) => Math.max(0, ...[...bounds.values()].map(({ low, high }) => high[axis] - low[axis]));

/**
 * Frames one view of a clip at one scale, so that a change of size shows. It stands still if the whole clip
 * fits, and otherwise follows the figure. A close-up holds all of the faulty part, and is never the wider view.
 */
export class Camera {
  constructor(pictures, view, closeUp) {
    const hasMesh = hasMeshIn(pictures, view);
    this.bounds = boundsIn(pictures, (picture) => wholeFigure(picture, view, hasMesh));
    this.whole = aroundAll(this.bounds);
    this.size = [0, 1].map((axis) => {
      const largest = Math.max(400, largestIn(this.bounds, axis));
      return clamp(this.whole.high[axis] - this.whole.low[axis], largest, 1.3 * largest);
    });
    const parts = boundsIn(closeUp ? pictures : [], (picture) => faultyPart(picture, view, hasMesh));
    if (parts.size === 0) return;
    this.size = this.size.map((size, axis) => Math.min(size, Math.max(1350, 1.25 * largestIn(parts, axis))));
    this.whole = aroundAll(parts);
    // Where there is no fault to look at, it stays on the nearest.
    const [indices, boxes] = [[...parts.keys()].map(({ index }) => index), [...parts.values()]];
    this.bounds = new Map(pictures.map((picture) => [picture, boxes[nearest(indices, picture.index)]]));
  }

  /** The function from the view's steps to the pixels of a box. */
  aim(picture, width, height, margin) {
    const room = [width - 2 * margin, height - 2 * margin].map((pixels) => Math.max(pixels, 1));
    const scale = Math.min(room[0] / this.size[0], room[1] / this.size[1]);
    const { low, high } = this.bounds.get(picture) ?? this.whole;
    const centre = [0, 1].map((axis) => {
      // Across, it keeps the figure out of the corners, where the buttons are.
      const reach = (axis === 0 ? Math.max(this.size[0], (0.7 * room[0]) / scale) : room[1] / scale) / 2;
      const first = this.whole.low[axis] + reach;
      const last = this.whole.high[axis] - reach;
      return first >= last ? (first + last) / 2 : clamp((low[axis] + high[axis]) / 2, first, last);
    });
    return ([x, y]) => [width / 2 + (x - centre[0]) * scale, height / 2 - (y - centre[1]) * scale];
  }
}
