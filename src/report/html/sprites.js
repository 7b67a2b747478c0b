// Sprites are painted on a canvas below the stage's lines, since only a canvas can stretch an image over a mesh.

const GHOST_OPACITY = 0.35;

/** The matrix that takes three points of an image to three on the canvas. Not finite if they lie in a line. */
function matrixBetween(from, to) {
  const frame = ([[x, y], a, b]) => new DOMMatrix([a[0] - x, a[1] - y, b[0] - x, b[1] - y, x, y]);
  return frame(to).multiply(frame(from).inverse());
}

/** Each side moves out by a pixel, or what lies behind would show through the soft edges between triangles. */
function widened([a, b, c]) {
  const sides = [[b, c], [c, a], [a, b]].map(([from, to]) => Math.hypot(to[0] - from[0], to[1] - from[1]));
  const perimeter = sides[0] + sides[1] + sides[2];
  const incentre = [0, 1].map((axis) => (a[axis] * sides[0] + b[axis] * sides[1] + c[axis] * sides[2]) / perimeter);
  const inradius = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / perimeter;
  const share = Math.min(1 / inradius, 0.3); // a sliver would grow spikes
  return [a, b, c].map((corner) => corner.map((at, axis) => at + (at - incentre[axis]) * share));
}

function facePath(corners) {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  return path;
}

function tinted(image, tint) {
  const canvas = new OffscreenCanvas(image.naturalWidth || 1, image.naturalHeight || 1);
  const context = canvas.getContext("2d");
  context.fillStyle = `rgb(${tint})`;
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const operation of ["multiply", "destination-in"]) {
    context.globalCompositeOperation = operation;
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
  }
  return canvas;
}

export class SpritePainter {
  images = new Map();
  tints = new WeakMap();

  /** `repaint` is called when an image that a picture needed has been decoded. */
  constructor(canvas, urls, repaint) {
    Object.assign(this, { canvas, urls, repaint, context: canvas.getContext("2d") });
  }

  /** Null until it is ready, and for one that the browser cannot read. */
  imageOf(sprite) {
    if (!this.images.has(sprite.image)) {
      const image = Object.assign(new Image(), { src: this.urls[sprite.image] });
      this.images.set(sprite.image, null);
      image.addEventListener("load", () => {
        this.images.set(sprite.image, image);
        this.repaint();
      });
    }
    const image = this.images.get(sprite.image);
    if (!image || sprite.tint.every((channel) => channel === 255)) return image;
    if (!this.tints.has(sprite)) this.tints.set(sprite, tinted(image, sprite.tint));
    return this.tints.get(sprite);
  }

  /** Starts to decode all that a clip shows, so that none is missing as it plays. */
  prepare(pictures) {
    for (const { sprite } of pictures.flatMap(({ sprites, ghostSprites }) => [...sprites, ...ghostSprites])) {
      if (sprite.image !== undefined) this.imageOf(sprite);
    }
  }

  paintSprite(sprite, points) {
    const { context } = this;
    const image = sprite.image === undefined ? undefined : this.imageOf(sprite);
    if (image === null) return;
    context.fillStyle = `rgb(${sprite.tint})`;
    for (const face of sprite.faces) {
      const corners = face.map((index) => points[index]);
      const path = facePath(sprite.faces.length > 1 ? widened(corners) : corners);
      if (!image) {
        context.fill(path);
        continue;
      }
      const matrix = matrixBetween(face.map((index) => sprite.inImage[index]), corners);
      if (!Number.isFinite(matrix.a)) continue;
      context.save();
      context.clip(path);
      context.setTransform(matrix);
      // Pixel art stays sharp.
      context.imageSmoothingEnabled = Math.abs(matrix.a * matrix.d - matrix.b * matrix.c) < 4 * image.width * image.height;
      context.drawImage(image, 0, 0, 1, 1);
      context.restore();
    }
  }

  /** `place` turns a point on stage into the page's pixels. */
  paint(sprites, ghostSprites, place) {
    const { width, height } = this.canvas.getBoundingClientRect();
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    for (const [list, strength] of [[ghostSprites, GHOST_OPACITY], [sprites, 1]]) {
      for (const { sprite, opacity, points } of list) {
        this.context.globalAlpha = opacity * strength;
        this.paintSprite(sprite, points.map((point) => place(point).map((pixels) => pixels * devicePixelRatio)));
      }
    }
  }
}
