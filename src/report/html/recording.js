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
  secondPart: mark.secondPart && unpackOutlines(mark.secondPart),
  shift: mark.shift && unpackPoints(mark.shift, 3), // from the second pose to the file's
});

const IMAGE_STEPS = 2 ** 16;

/** A sprite with no triangles is one face of four corners. */
function unpackSprite(sprite) {
  const triangles = unpackPoints(sprite.triangles, 3);
  const inImage = unpackPoints(sprite.inImage, 2).map((point) => point.map((steps) => steps / IMAGE_STEPS));
  return { ...sprite, inImage, faces: triangles.length > 0 ? triangles : [[0, 1, 2, 3]] };
}

/** A recording's pictures, each with the mark of this finding alone. Its second pose replaces the ghost and gaps. */
export function unpackPictures(recording, finding) {
  const place = recording.marked.findIndex(({ id }) => id === finding?.id);
  const { floor } = recording.marked[place] ?? recording;
  const sprites = recording.sprites.map(unpackSprite);
  const unpackPlaced = ([sprite, opacity, points]) => ({ sprite: sprites[sprite], opacity, points: unpackPoints(points, 3) });
  return recording.pictures.map((picture) => {
    const mark = picture.marks?.[place];
    return {
      index: picture.index,
      played: unpackOutlines(picture.played),
      ghost: mark?.second ? undefined : picture.ghost && unpackOutlines(picture.ghost),
      second: mark?.second && unpackOutlines(mark.second),
      joints: unpackPoints(picture.joints, 3),
      gaps: mark?.second ? [] : (picture.gaps ?? []),
      floor,
      colliders: picture.colliders && unpackOutlines(picture.colliders),
      sprites: picture.sprites?.map(unpackPlaced) ?? [],
      ghostSprites: picture.ghostSprites?.map(unpackPlaced) ?? [],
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
