// The keys and the buttons that every page has.
import { byId } from "./dom.js";
import { startTheme, switchTheme } from "./theme.js";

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

/**
 * A key goes by what it types, so that J is J on Dvorak. It goes by its place on a US keyboard where it types another
 * script, such as Cyrillic, and in the row of digits, which types signs on AZERTY.
 */
function nameOfKey({ key, code, shiftKey }, keys) {
  if (keys.has(key.toLowerCase())) return key.toLowerCase();
  if (code.startsWith("Digit") && !shiftKey) return code.at(-1);
  if (/^[ -~\p{Script=Latin}]/u.test(key)) return key;
  if (code === "Slash") return shiftKey ? "?" : "/";
  return code.startsWith("Key") ? code.at(-1).toLowerCase() : key;
}

function onKey(event, list, keys) {
  // Windows reports AltGr, with which some layouts type "/", as Ctrl and Alt.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || byId("keys").open) return;
  const name = nameOfKey(event, keys);
  if (event.target === byId("search") && event.key === "Enter") {
    event.preventDefault();
    list.move(-Infinity);
  }
  // The drop-down keeps the focus after a choice, so it gets only the keys that work it.
  if (event.target.matches("#search") || (event.target.matches("select") && !/^\S$/.test(name))) return;
  // Space presses a control that has the focus, but on the row that is already chosen it plays.
  if (event.key === " " && event.target.matches("button:not([aria-current]), summary")) return;
  const action = keys.get(name);
  if (!action) return;
  event.preventDefault();
  action(event);
}

export function startControls(list, player) {
  const keys = keysFor(list, player);
  startTheme();
  byId("theme").addEventListener("click", switchTheme);
  byId("show-keys").addEventListener("click", () => byId("keys").showModal());
  byId("hide-keys").addEventListener("click", () => byId("keys").close());
  document.addEventListener("keydown", (event) => onKey(event, list, keys));
}
