import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const samples = fileURLToPath(new URL("../../sample_rigs", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "riglint-"));
const complaints = [];
let browser;
let page;
let reports = 0;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  // The console is also where the browser reports what the page's policy refused.
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
});

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

async function openPage(...command) {
  const file = join(scratch, `${reports++}.html`);
  spawnSync(process.env.RIGLINT, [...command, "--format", "html", "-o", file], { cwd: samples });
  await page.goto(pathToFileURL(file).href);
}

const openReport = (...paths) => openPage("check", ...paths);

const textOf = (selector) => page.locator(selector).first().textContent();
const boxOf = (selector) =>
  page.locator(selector).evaluate((path) => {
    const { y, width, height } = path.getBBox();
    return { width, height, bottom: y + height };
  });
const assertNear = (value, expected) => assert.ok(Math.abs(value - expected) < 0.01, `${value} is not ${expected}`);

test("a floating ball opens on its worst frame, drawn to scale", async () => {
  await openReport("ball_floats.json");
  assert.equal(await textOf("#frame"), "frame 12");
  // A ball of height 1, scaled by (1.43, 0.7) about its centre, clears the floor by (1 - 0.7) / 2.
  const [played, ghost, floor] = await Promise.all(["played", "ghost", "floor"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear(played.height / ghost.height, 0.7);
  assertNear(played.width / ghost.width, 1.4286);
  assertNear((floor.bottom - played.bottom) / ghost.height, 0.15);
  assert.equal(await textOf("#stage .label.fault"), "underside: +0.15");
  assert.equal(await textOf(".plot.own .readout"), "0.15");
});

test("an engine's pose is drawn over the file's, and their difference is plotted", async () => {
  await openReport("engines/duck.json");
  // The idle is played at the scale on which the duck ended, (1.25, 0.8). A top corner moves by (0.1, 0.4), of 2.
  await page.keyboard.press("Home");
  const [played, second] = await Promise.all(["played", "second"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear(second.height / played.height, 0.8);
  assertNear(second.width / played.width, 1.25);
  assert.match(await textOf("#legend"), /In the fileIn Godot, after duck/);
  assert.equal(await textOf(".plot.own .readout"), "20.6%");
});

test("keys step, play and change the theme", async () => {
  await openReport("ball_floats.json");
  for (const [key, frame] of [["ArrowRight", 13], ["Home", 0], ["End", 22], ["w", 12]]) {
    await page.keyboard.press(key);
    assert.equal(await textOf("#frame"), `frame ${frame}`);
  }
  await page.keyboard.press("Space");
  await page.locator("#frame", { hasNotText: "frame 12" }).waitFor();
  await page.keyboard.press("t");
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});

test("a 3D rig has three views, and the angle drawn is the finding's", async () => {
  await openReport("glb/hero.glb");
  await page.selectOption("#check", "shear");
  await page.locator(".row").first().click();
  assert.equal(await textOf(".true-angle text"), `skew ${await textOf(".row .value")}`);
  await page.keyboard.press("3");
  assert.equal(await textOf("#views [aria-pressed=true]"), "Top");
  assert.equal(await textOf(".plot-name"), "Area, top");
});

test("every finding and clip of a folder can be shown, on a phone too", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openReport(".");
  const shown = await page.evaluate(() => {
    const seen = new Set();
    while (!seen.has(location.hash)) {
      seen.add(location.hash);
      if (document.querySelector("#player").innerHTML.includes("NaN")) throw new Error(location.hash); // eslint-disable-line no-restricted-properties
      if (document.documentElement.scrollWidth > innerWidth) throw new Error(`${location.hash} is too wide`);
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
    }
    return seen.size;
  });
  assert.ok(shown > (await page.locator(".file").count()));
  await page.fill("#search", "ball_creeps_fixed");
  assert.equal(await page.locator(".file").count(), 1);
  await page.setViewportSize({ width: 1366, height: 768 });
});

test("names stay text, and an unreadable file says why", async () => {
  const name = "</script><!--<img src=x>\"'&amp;";
  const rig = readFileSync(join(samples, "ball_floats.json"), "utf8");
  const [named, broken] = [join(scratch, "named.json"), join(scratch, "broken.glb")];
  writeFileSync(named, rig.replaceAll(/"(ball|land|underside)"/g, JSON.stringify(`${name}\n\x1b[31m`)));
  writeFileSync(broken, "glTF");
  await openReport(named, broken);
  assert.ok((await textOf(".cause .name")).startsWith(name));
  assert.equal(await page.locator("img").count(), 0);
  await page.getByRole("button", { name: "Could not be linted" }).click();
  assert.match(await textOf("#about"), /broken\.glb/);
  assert.ok(await page.locator("#player").isHidden());
});

/** A unit box on the floor that each clip lifts to a height, on frame 6 of 12. */
function writeLifts(file, lifts) {
  const lift = (height) => ({ target: "box", property: "position", keys: [[0, [0, 0.5]], [6, [0, 0.5 + height]], [12, [0, 0.5]]] });
  const clips = Object.entries(lifts).map(([name, height]) => ({ name, tracks: [lift(height)] }));
  const nodes = [{ name: "box", position: [0, 0.5], shape: { box: [1, 1] } }];
  writeFileSync(join(scratch, file), JSON.stringify({ riglint: 1, nodes, clips }));
  return join(scratch, file);
}

test("a diff opens on its largest change, with the new version over the old", async () => {
  await openPage("diff", writeLifts("old.json", { nod: 0.1, hop: 0.2 }), writeLifts("new.json", { nod: 0.2, hop: 0.7 }));
  assert.equal(await textOf(".row[aria-current] .name"), "hop");
  assert.equal(await textOf("#frame"), "frame 6");
  const [played, ghost] = await Promise.all(["played", "ghost"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear((ghost.bottom - played.bottom) / ghost.height, 0.5);
  assert.equal(await textOf("#stage .label.fault"), "50%");
  await page.keyboard.press("Home");
  assert.equal(await textOf(".plot.own .readout"), "0%");
  await page.keyboard.press("g");
  assert.equal(await page.locator("#stage .ghost").count(), 0);
  await page.keyboard.press("j");
  assert.equal(await textOf("#stage .label.fault"), "10%");
});

test("a diff shows clips of every status, and names stay text", async () => {
  const name = "</script><img src=x>";
  const versions = [{ idle: 0, gone: 0.3, was: 0.5 }, { idle: 0, [name]: 0.9, is: 0.5 }];
  await openPage("diff", writeLifts("old.json", versions[0]), writeLifts("new.json", versions[1]));
  const shown = [];
  for (const row of await page.locator(".row").all()) {
    await row.click();
    const layers = await Promise.all(["played", "ghost"].map((kind) => page.locator(`#stage .${kind}:visible`).count()));
    shown.push([await row.locator(".name").textContent(), await row.locator(".value").textContent(), ...layers]);
  }
  assert.deepEqual(shown, [
    [name, "added", 1, 0],
    ["gone", "removed", 0, 1],
    ["is", "renamed", 0, 0],
    ["idle", "same", 0, 0],
    ["Rest pose", "same", 0, 0],
  ]);
  assert.equal(await page.locator("img").count(), 0);
});

test("a diff of rigs with nothing in common says so", async () => {
  await openPage("diff", "ball_floats.json", "glb/hero.glb");
  assert.match(await textOf("#about"), /nothing in common/);
  assert.ok(await page.locator("#player").isHidden());
});
