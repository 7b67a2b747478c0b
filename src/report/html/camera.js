import { clamp } from "./dom.js";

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
  const spots = [...picture.gaps.flatMap((gap) => [gap.at, gap.home]), ...(hasMesh ? [] : picture.joints)];
  if (picture.mark?.axes) spots.push(picture.mark.node);
  // A sprite's clear margin can put its pivot outside all that is drawn.
  if (picture.mark?.pivot && picture.sprites.length > 0 && picture.gaps.length > 0) spots.push(picture.mark.pivot);
  const other = picture.second ?? picture.ghost;
  const outlines = [picture.played, other, picture.colliders].map((each) => each?.[view] ?? []);
  return [...outlines, [spots.map((spot) => project(spot, view))]].flat(2);
}

function faultyPart(picture, view) {
  const { mark, gaps } = picture;
  const part = mark?.part[view].flat() ?? [];
  const spots = !mark?.axes && part.length === 0 && gaps.length > 0 ? [gaps[0].at, gaps[0].home] : [mark?.node];
  return [...part, ...spots.filter(Boolean).map((spot) => project(spot, view))];
}

/**
 * Frames one view of a clip at one scale, so that a change of size shows. It stands still if the whole clip
 * fits, and otherwise follows the figure.
 */
export class Camera {
  constructor(pictures, view, closeUp) {
    const hasMesh = pictures.some((picture) => picture.played[view].length > 0);
    this.bounds = new Map();
    for (const picture of pictures) {
      const part = closeUp ? faultyPart(picture, view) : [];
      const points = part.length > 0 ? part : wholeFigure(picture, view, hasMesh);
      if (points.length > 0) this.bounds.set(picture, boundsOf(points));
    }
    const each = [...this.bounds.values()];
    this.whole = boundsOf(each.length > 0 ? each.flatMap(({ low, high }) => [low, high]) : [[0, 0]]);
    this.size = [0, 1].map((axis) => {
      const largest = Math.max(closeUp ? 900 : 400, ...each.map(({ low, high }) => high[axis] - low[axis]));
      const swept = this.whole.high[axis] - this.whole.low[axis];
      return closeUp ? 1.5 * largest : clamp(swept, largest, 1.3 * largest);
    });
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
