// One browser and one page for a file of tests. Whatever the page logs, throws or fetches fails the test.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const samples = fileURLToPath(new URL("../../sample_rigs", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "riglint-"));
const complaints = [];
let browser;
export let page;
let reports = 0;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  page = await browser.newPage();
  // The console is also where the browser reports what the page's policy refused.
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("data:") || complaints.push(request.url()));
});

beforeEach(() => page.setViewportSize({ width: 1366, height: 768 }));

afterEach(async () => {
  assert.deepEqual(complaints.splice(0), []);
  await page.evaluate(() => location.protocol === "file:" && window.localStorage?.clear()).catch(() => {}); // a test may have barred it
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

export async function openPageIn(cwd, ...command) {
  const file = join(scratch, `${reports++}.html`);
  spawnSync(process.env.RIGLINT, [...command, "--report", `html=${file}`], { cwd });
  await page.goto(pathToFileURL(file).href);
}

export const openPage = (...command) => openPageIn(samples, ...command);

/** As if from a link in a message. */
export async function follow(hash) {
  const address = page.url().split("#")[0] + hash;
  await page.goto("about:blank");
  await page.goto(address);
}

export function write(file, content) {
  writeFileSync(join(scratch, file), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return join(scratch, file);
}

export const FIX = ["fix", "ball_floats.json", "engines/hanging_arm.json", "--dry-run"];

export const openReport = (...paths) => openPage("check", ...paths);

export const textsOf = (selector) => page.locator(selector).allTextContents();
export const textOf = (selector) => page.locator(selector).first().textContent();
export const boxOf = (selector) =>
  page.locator(selector).evaluate((path) => {
    const { x, y, width, height } = path.getBBox();
    return { left: x, top: y, width, height, bottom: y + height };
  });
export const assertNear = (value, expected) => assert.ok(Math.abs(value - expected) < 0.01, `${value} is not ${expected}`);

/** A unit box on the floor that each clip lifts to a height, on frame 6 of 12. */
export function writeLifts(file, lifts) {
  const lift = (height) => ({ target: "box", property: "position", keys: [[0, [0, 0.5]], [6, [0, 0.5 + height]], [12, [0, 0.5]]] });
  const clips = Object.entries(lifts).map(([name, height]) => ({ name, tracks: [lift(height)] }));
  const nodes = [{ name: "box", position: [0, 0.5], shape: { box: [1, 1] } }];
  return write(file, { riglint: 1, nodes, clips });
}
