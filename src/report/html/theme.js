// The theme is the system's, until the reader chooses the other. The browser keeps that choice for all reports.
import { byId } from "./dom.js";

const THEME_KEY = "riglint-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
let chosenTheme = null;

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // a sandboxed frame has none, and the choice then lasts as long as the page
  }
}

function showTheme() {
  const isDark = (chosenTheme ?? systemTheme()) === "dark";
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").textContent = isDark ? "Light" : "Dark";
}

export function switchTheme() {
  const other = document.documentElement.classList.contains("dark") ? "light" : "dark";
  chosenTheme = other === systemTheme() ? null : other;
  withStorage((storage) => (chosenTheme ? storage.setItem(THEME_KEY, chosenTheme) : storage.removeItem(THEME_KEY)));
  showTheme();
}

export function startTheme() {
  chosenTheme = withStorage((storage) => storage.getItem(THEME_KEY));
  systemIsDark.addEventListener("change", showTheme);
  showTheme();
}
