// The keys, the theme and the address, which every page has.
import { byId } from "./dom.js";

/** The address names the chosen item, so that it can be sent to someone. */
export function rememberChoice(item) {
  try {
    history.replaceState(null, "", `#${encodeURIComponent(item.id)}`);
  } catch {
    // A sandboxed frame, as CI services use for reports, has no address to change.
  }
}

export const chosenInAddress = (items) => items.find((item) => `#${encodeURIComponent(item.id)}` === location.hash);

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

function onKey(event, list, keys) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (event.target === byId("search") && event.key === "Enter") {
    event.preventDefault();
    list.move(-Infinity);
  }
  if (event.target.matches("#search, select")) return;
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
