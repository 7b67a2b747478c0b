// The keys and the theme, which every page has.
import { byId } from "./dom.js";

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").textContent = isDark ? "Light" : "Dark";
}

const switchTheme = () => setTheme(!document.documentElement.classList.contains("dark"));

const keysFor = (list, player) => new Map(Object.entries({
  j: () => list.move(1),
  k: () => list.move(-1),
  " ": () => player.playOrPause(),
  p: () => player.playOrPause(),
  arrowleft: (event) => player.step(event.shiftKey ? -10 : -1),
  arrowright: (event) => player.step(event.shiftKey ? 10 : 1),
  home: () => player.step(-Infinity),
  end: () => player.step(Infinity),
  w: () => player.seekWorst(),
  1: () => player.setView(0),
  2: () => player.setView(1),
  3: () => player.setView(2),
  c: () => player.toggle("close-up"),
  i: () => player.toggle("sprites"),
  g: () => player.toggle("ghost"),
  b: () => player.toggle("bones"),
  s: () => player.changeSpeed(),
  t: switchTheme,
  "/": () => byId("search").focus(),
  "?": () => byId("keys").showModal(),
}));

function onKey(event, list, keys) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (event.target === byId("search") && event.key === "Enter") {
    event.preventDefault();
    list.move(-Infinity);
  }
  // The drop-down keeps the focus after a choice, so it gets only the keys that work it.
  if (event.target.matches("#search") || (event.target.matches("select") && !/^\S$/.test(event.key))) return;
  // Space presses a control that has the focus, but on the row that is already chosen it plays.
  if (event.key === " " && event.target.matches("button:not([aria-current]), summary")) return;
  const action = keys.get(event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action(event);
}

export function startControls(list, player) {
  const keys = keysFor(list, player);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(systemIsDark.matches);
  systemIsDark.addEventListener("change", () => setTheme(systemIsDark.matches));
  byId("theme").addEventListener("click", switchTheme);
  byId("show-keys").addEventListener("click", () => byId("keys").showModal());
  byId("hide-keys").addEventListener("click", () => byId("keys").close());
  document.addEventListener("keydown", (event) => onKey(event, list, keys));
}
