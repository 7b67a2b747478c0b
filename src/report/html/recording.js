// Unpacks what recording_json.cpp wrote.

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function unpackPoints(text, width) {
  const numbers = [];
  let bits = 0;
  let worth = 1;
  for (const letter of text) {
    const digit = LETTERS.indexOf(letter);
    bits += (digit % 32) * worth;
    worth *= 32;
    if (digit >= 32) continue;
    numbers.push((numbers[numbers.length - width] ?? 0) + (bits % 2 ? (1 - bits) / 2 : bits / 2));
    bits = 0;
    worth = 1;
  }
  return Array.from({ length: numbers.length / width }, (_, i) => numbers.slice(i * width, (i + 1) * width));
}

const unpackOutlines = (views) =>
  views.map((text) => (text ? text.split(" ").map((ring) => unpackPoints(ring, 2)) : []));

const unpackMark = (mark) => ({
  ...mark,
  part: unpackOutlines(mark.part),
  node: mark.node && unpackPoints(mark.node, 3)[0],
  pivot: mark.pivot && unpackPoints(mark.pivot, 3)[0],
  axes: mark.axes && unpackPoints(mark.axes, 3),
});

/** A recording's pictures, each with the mark of this finding alone. Its second pose replaces the ghost and gaps. */
export function unpackPictures(recording, finding) {
  const place = recording.marked.findIndex(({ id }) => id === finding?.id);
  return recording.pictures.map((picture) => {
    const mark = picture.marks?.[place];
    return {
      index: picture.index,
      played: unpackOutlines(picture.played),
      ghost: mark?.second ? undefined : picture.ghost && unpackOutlines(picture.ghost),
      second: mark?.second && unpackOutlines(mark.second),
      joints: unpackPoints(picture.joints, 3),
      gaps: mark?.second ? [] : (picture.gaps ?? []),
      mark: mark && unpackMark(mark),
    };
  });
}

/** The place in a list of frame indices of the one nearest to `index`. */
export function nearest(indices, index) {
  let best = 0;
  indices.forEach((other, i) => {
    if (Math.abs(other - index) < Math.abs(indices[best] - index)) best = i;
  });
  return best;
}
