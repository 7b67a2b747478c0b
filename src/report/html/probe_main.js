// The page of `probe`: each candidate's picture was drawn beforehand, for every stop of the slider.
const data = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("amount");
const showsSkew = document.getElementById("skewed");
const unsquashed = data.amounts.indexOf(1);
const painters = [];

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function addShape(parent, tag, className) {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  shape.setAttribute("class", className);
  return shape;
}

const pathOf = (rings) => rings.map((ring) => `M${ring.map(([x, y]) => `${x} ${-y}`).join("L")}Z`).join("");
const framesOf = (card) => (showsSkew.checked && card.skewed) || card.rest;

/** One box for all of a figure's cards and amounts, so that they can be compared and nothing jumps. */
function boxAround(cards) {
  const low = [Infinity, cards[0].floor], high = [-Infinity, cards[0].floor];
  const pivots = cards.filter((card) => framesOf(card) === card.rest).map((card) => card.pivot);
  for (const point of [...cards.flatMap(framesOf).flat(2), ...pivots]) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  if (low[0] > high[0]) return [-1, -1, 2, 2];
  const margin = (high[1] - low[1]) / 25;
  return [low[0] - margin, -high[1] - margin, high[0] - low[0] + 2 * margin, high[1] - low[1] + 2 * margin];
}

function addPicture(parent, card) {
  const svg = addShape(parent, "svg", "picture");
  svg.setAttribute("role", "img");
  const [ghost, figure, floor, pivot] = ["unsquashed", "figure", "floor", "pivot"].map((name) => addShape(svg, "path", name));
  const caption = add(parent, "small");
  return (box) => {
    const frames = framesOf(card), atRest = frames === card.rest;
    svg.setAttribute("viewBox", box.join(" "));
    ghost.setAttribute("d", pathOf(frames[unsquashed]));
    figure.setAttribute("d", pathOf(frames[slider.value]));
    floor.setAttribute("d", `M${box[0] - box[3]} ${-card.floor}h${box[2] + 2 * box[3]}`);
    pivot.setAttribute("d", atRest ? `M${card.pivot[0]} ${-card.pivot[1]}h0` : "");
    caption.textContent = `Drawn ${atRest ? "at rest" : card.when}`;
    svg.setAttribute("aria-label", `${card.name} squashed to ${data.amounts[slider.value]}`);
  };
}

function addSection({ title, notes, cards, advice }) {
  const section = add(document.querySelector("main"), "section");
  add(section, "h2", title);
  for (const note of notes) add(section, "p", note);
  const row = add(section, "div", "", "cards");
  const pictures = [];
  for (const card of cards) {
    const article = add(row, "article", "", card.safe ? "safe" : "");
    add(article, "h3", `${card.name}: ${card.safe ? "safe" : "unsafe"}`).title = card.path;
    if (card.rest) pictures.push(addPicture(article, card));
    else add(article, "small", "Not drawn, since the page is full. Probe this file alone.");
    const list = add(article, "ul");
    for (const fact of card.facts) add(list, "li", fact);
  }
  if (pictures.length) {
    painters.push(() => {
      const box = boxAround(cards);
      for (const paint of pictures) paint(box);
    });
  }
  if (advice) add(add(section, "p"), "strong", advice.text);
  if (advice?.code) add(section, "pre", advice.code);
}

function paintAll() {
  document.getElementById("shown").textContent = data.amounts[slider.value];
  slider.setAttribute("aria-valuetext", data.amounts[slider.value]);
  for (const paint of painters) paint();
}

slider.max = data.amounts.length - 1;
slider.value = data.amounts.indexOf(data.amount);
showsSkew.disabled = !data.sections.some(({ cards }) => cards.some((card) => card.skewed));
document.getElementById("legend").textContent =
  `The dashed outline is unsquashed, the line is where the feet stood, and the dot is the pivot. The numbers are for ${data.amount}.`;
data.sections.forEach(addSection);
for (const control of [slider, showsSkew]) control.addEventListener("input", paintAll);
paintAll();
