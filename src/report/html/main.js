import { describe } from "./about.js";
import { byId, fill, html } from "./dom.js";
import { itemsOf } from "./items.js";
import { List } from "./list.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const player = new Player(report.curves);
const reportFiles = report.files.map(itemsOf);
const list = new List(reportFiles, (item) => {
  describe(item, report.checks);
  player.open(item);
  if (item) rememberChoice(item);
});

/** The address names the chosen item, so that it can be sent to someone. */
function rememberChoice(item) {
  try {
    history.replaceState(null, "", `#${encodeURIComponent(item.id)}`);
  } catch {
    // A sandboxed frame, as CI services use for reports, has no address to change.
  }
}

function chooseFromAddress() {
  const all = reportFiles.flatMap(({ causes, clips, whole }) => [...causes.flat(), ...clips, ...whole]);
  list.choose(all.find((item) => `#${encodeURIComponent(item.id)}` === location.hash) ?? list.order[0]);
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").textContent = isDark ? "Light" : "Dark";
}

const switchTheme = () => setTheme(!document.documentElement.classList.contains("dark"));

const KEYS = new Map(Object.entries({
  j: () => list.move(1),
  k: () => list.move(-1),
  " ": () => player.playOrPause(),
  p: () => player.playOrPause(),
  arrowleft: (event) => player.step(event.shiftKey ? -10 : -1),
  arrowright: (event) => player.step(event.shiftKey ? 10 : 1),
  home: () => player.step(-Infinity),
  end: () => player.step(Infinity),
  w: () => player.seek(player.worst),
  1: () => player.setView(0),
  2: () => player.setView(1),
  3: () => player.setView(2),
  c: () => player.toggle("close-up"),
  g: () => player.toggle("ghost"),
  b: () => player.toggle("bones"),
  s: () => player.changeSpeed(),
  t: switchTheme,
  "/": () => byId("search").focus(),
  "?": () => byId("keys").showModal(),
}));

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (event.target === byId("search") && event.key === "Enter") {
    event.preventDefault();
    list.move(-Infinity);
  }
  if (event.target.matches("#search, select")) return;
  // Space presses a control that has the focus, but on the row that is already chosen it plays.
  if (event.key === " " && event.target.matches("button:not([aria-current]), summary")) return;
  const action = KEYS.get(event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action(event);
}

const [headline, ...notChecked] = report.summary.split("\n");
const runNotes = [report.leftOut, ...notChecked, ...report.notices, `riglint ${report.version}`];
byId("summary").textContent = headline;
fill(byId("run-notes"), runNotes.filter(Boolean).map((note) => html("p", {}, note)));
if (report.files.length === 1) document.title = `${report.files[0].path} · riglint`;

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(systemIsDark.matches);
systemIsDark.addEventListener("change", () => setTheme(systemIsDark.matches));
byId("theme").addEventListener("click", switchTheme);
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
byId("hide-keys").addEventListener("click", () => byId("keys").close());
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", chooseFromAddress);
chooseFromAddress();
