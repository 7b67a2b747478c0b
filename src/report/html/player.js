import { Camera, hasCloseUp, VIEW_NAMES } from "./camera.js";
import { byId, clamp, fill, html, numberText, svg } from "./dom.js";
import { Plots } from "./plots.js";
import { captionOf, readingOf } from "./reading.js";
import { nearest, unpackPictures } from "./recording.js";
import { SpritePainter } from "./sprites.js";
import { bestView, drawStage } from "./stage.js";

const SPEEDS = [[1, "1×"], [0.5, "½×"], [0.25, "¼×"]];

function shortfallOf({ file, clip }, recording, pictures) {
  if (pictures.length > 0) {
    const isThinned = clip && pictures.length < clip.frames;
    return isThinned ? `To keep the report small, ${pictures.length} of the clip's ${clip.frames} frames are drawn.` : "";
  }
  if (file.failure) return `The file could not be drawn: ${file.failure}.`;
  const missing = recording ? "pictures" : "pictures and plots";
  if (!file.recorded) return `This report was merged from others, so it lacks the ${missing}. Lint the file itself to get them.`;
  return `To keep the report small and quick, the ${missing} were left out. Lint this clip alone, with --clip, to get them.`;
}

function legendOf(finding, pictures, recording) {
  const second = recording?.marked.find(({ id }) => id === finding?.id)?.second;
  const any = (test) => pictures.some(test);
  const hasAxes = any((picture) => picture.mark?.axes);
  const hasMesh = any((picture) => picture.played[0].length > 0);
  return [
    ["played", second ? "In the file" : "As played", hasMesh],
    ["ghost", "At rest scale", any((picture) => picture.ghost)],
    ["second", any((picture) => picture.second?.[0].length > 0) || !hasMesh ? second : `${second}: nothing is drawn`, any((picture) => picture.second)],
    ["part", finding?.node, any((picture) => picture.mark?.part[0].length > 0)],
    ["second-part", `${finding?.node}, ${second?.replace(/^./, (letter) => letter.toLowerCase())}`, any((picture) => picture.mark?.secondPart?.[0].length > 0)],
    ["move", "How far it is off", any((picture) => picture.mark?.shift)],
    ["pivot", `Pivot of ${finding?.cause}`, any((picture) => picture.mark?.pivot)],
    ["contact", "Contact", !hasAxes && any((picture) => picture.gaps.length > 0)],
    ["bones", "No mesh is shown: bones only", !hasMesh],
  ];
}

/** A scene has more to name than a rig, whose floor is always there. */
function sceneLegend(pictures, recording) {
  const standsOn = pictures[0]?.floor !== null;
  return [
    ["collider", "Collider", pictures.some((picture) => picture.colliders)],
    [standsOn ? "floor" : "none", standsOn ? "Floor" : "No floor: nothing says what it stands on", recording?.isScene],
  ];
}

const spritesNote = (recording) =>
  recording?.whyNoSprites && ` Outlines stand in for the sprites: ${recording.whyNoSprites}.`;

/** What the other picture is called; the legend's kinds, names and whether each is drawn; what is missing from the pictures; and a gap's label. */
const FINDING_WORDS = {
  other: "Ghost",
  legend: legendOf,
  shortfall: shortfallOf,
  gap: ({ name, offset }, text = numberText(Math.abs(offset))) => `${name}: ${offset < 0 ? "−" : "+"}${text}`,
};

/** The stage, the scrubber and the plots, kept on one frame. */
export class Player {
  layers = { "close-up": false, sprites: true, ghost: true, bones: true };
  speed = 0;
  pictures = [];
  stops = [0]; // the frames that can be shown, as indices

  /** `curves` has the check, label and unit of each curve, by name, and `images` the sprites' data URLs. */
  constructor(curves, images) {
    this.art = new SpritePainter(byId("art"), images, () => this.draw());
    this.curves = curves;
    for (const name of Object.keys(this.layers)) byId(name).addEventListener("click", () => this.toggle(name));
    byId("play").addEventListener("click", () => this.playOrPause());
    byId("speed").addEventListener("click", () => this.changeSpeed());
    byId("worst").addEventListener("click", () => this.seekWorst());
    byId("scrubber").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    window.addEventListener("resize", () => this.layOut());
  }

  /** `item` has a file, and perhaps a clip and a finding. */
  open(item, words = FINDING_WORDS) {
    this.words = words;
    this.pause();
    const { file, clip, finding } = item ?? {};
    byId("player").hidden = !clip && !finding;
    this.item = clip || finding ? item : null;
    if (!this.item) return;
    this.recording = file.recordings[(finding ?? clip).recording];
    this.pictures = this.recording ? unpackPictures(this.recording, finding) : [];
    this.art.prepare(this.pictures);
    const drawn = this.pictures.map((picture) => picture.index);
    this.stops = drawn.length > 0 ? drawn : (this.recording?.plots.indices ?? [0]);
    this.worst = finding && clip ? finding.worst - clip.first : 0;
    this.reading = readingOf(item, this.recording, this.pictures);
    this.place = nearest(this.stops, this.reading?.measured ?? this.worst);
    this.viewCount = drawn.length > 0 ? this.recording.planes.length : 0;
    this.view = drawn.length > 0 ? bestView(this.pictures[this.place], this.viewCount) : null;

    byId("theatre").hidden = drawn.length === 0;
    byId("player").classList.toggle("staged", drawn.length > 0);
    byId("timeline").hidden = !clip || !this.recording;
    byId("worst").hidden = !finding;
    byId("close-up").hidden = !finding || !hasCloseUp(this.pictures);
    fill(byId("ghost"), words.other);
    byId("scrubber").max = clip ? clip.frames - 1 : 0;
    fill(byId("player-note"), this.words.shortfall(item, this.recording, this.pictures), spritesNote(this.recording));
    byId("sprites").hidden = !this.recording?.sprites.length;
    const legend = [...this.words.legend(finding, this.pictures, this.recording), ...sceneLegend(this.pictures, this.recording)]
      .filter(([, , isDrawn]) => isDrawn);
    fill(byId("legend"), legend.map(([kind, name]) => html("li", {}, html("span", { class: `swatch ${kind}` }), name)));
    this.addViewButtons();
    this.layOut();
  }

  addViewButtons() {
    this.thumbnails = VIEW_NAMES.slice(0, this.viewCount > 1 ? this.viewCount : 0).map((name, view) => {
      const chart = svg("svg", { "aria-hidden": true });
      const button = html("button", { type: "button" }, chart, html("span", {}, name));
      button.addEventListener("click", () => this.setView(view));
      return { button, chart, view, camera: new Camera(this.pictures, view, false) };
    });
    fill(byId("views"), this.thumbnails.map(({ button }) => button));
  }

  layOut() {
    if (!this.item || !this.recording) return;
    const closeUp = this.layers["close-up"] && Boolean(this.item.finding);
    this.camera = this.view === null ? null : new Camera(this.pictures, this.view, closeUp);
    for (const { button, view } of this.thumbnails) button.setAttribute("aria-pressed", view === this.view);
    const seek = (index) => this.seek(index);
    this.plots = this.item.clip && new Plots(byId("plots"), this, seek);
    this.draw();
  }

  draw() {
    if (!this.item || !this.recording) return;
    const { clip, finding } = this.item;
    const picture = this.pictures[this.place];
    if (picture) {
      fill(byId("caption"), captionOf(this.reading, finding?.unit, picture.index));
      const show = { ...this.layers, parents: this.recording.parents, cause: finding?.cause, gapText: this.words.gap };
      show.ownText = finding?.unit === "length" ? this.reading.textAt(picture.index) : undefined;
      // A shift gets a number where that is the finding's own.
      const isOwnShift = Math.abs(picture.mark?.shiftSize / picture.mark?.reading - 1) < 0.02;
      show.shiftText = isOwnShift && this.reading.textAt(picture.index);
      // From any other side, a sprite is a line.
      const hasArt = this.layers.sprites && this.view === 0 && this.recording.sprites.length > 0;
      byId("theatre").classList.toggle("art", hasArt);
      byId("theatre").classList.toggle("meshes", this.recording.hasMeshes);
      const paint = (place) => hasArt && this.art.paint(picture.sprites, this.layers.ghost ? picture.ghostSprites : [], place);
      drawStage(byId("stage"), picture, { ...show, view: this.view, camera: this.camera, paint });
      for (const { chart, view, camera } of this.thumbnails) {
        drawStage(chart, picture, { ...show, view, camera, isSmall: true, bones: picture.played[view].length === 0 });
      }
    }
    if (!clip) return;
    const index = this.stops[this.place];
    byId("scrubber").value = index;
    byId("scrubber").setAttribute("aria-valuetext", `frame ${clip.first + index}`);
    byId("frame").textContent = `frame ${clip.first + index}`;
    this.plots.moveTo(index);
  }

  seek(index) {
    this.pause();
    this.place = nearest(this.stops, index);
    this.draw();
  }

  /** A fault may show most on one frame, and measure most on another. This goes from each to the other. */
  seekWorst() {
    this.seek(this.stops[this.place] === this.worst ? (this.reading?.measured ?? this.worst) : this.worst);
  }

  step(count) {
    this.seek(this.stops[clamp(this.place + count, 0, this.stops.length - 1)]);
  }

  setView(view) {
    if (view >= this.viewCount) return;
    this.view = view;
    this.layOut();
  }

  toggle(layer) {
    this.layers[layer] = !this.layers[layer];
    byId(layer).setAttribute("aria-pressed", this.layers[layer]);
    this.layOut();
  }

  changeSpeed() {
    this.speed = (this.speed + 1) % SPEEDS.length;
    byId("speed").textContent = SPEEDS[this.speed][1];
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = undefined;
    byId("play").textContent = "Play";
  }

  playOrPause() {
    if (this.request !== undefined || !this.item?.clip || !this.recording) return this.pause();
    const { fps, frames } = this.item.clip;
    let index = this.stops[this.place];
    let before;
    const tick = (now) => {
      index = (index + ((now - (before ?? now)) / 1000) * fps * SPEEDS[this.speed][0]) % frames;
      before = now;
      const place = nearest(this.stops, Math.floor(index));
      if (place !== this.place) {
        this.place = place;
        this.draw();
      }
      this.request = requestAnimationFrame(tick);
    };
    byId("play").textContent = "Pause";
    this.request = requestAnimationFrame(tick);
  }
}
