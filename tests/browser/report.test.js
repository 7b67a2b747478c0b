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

async function openReport(...paths) {
  const file = join(scratch, `${reports++}.html`);
  spawnSync(process.env.RIGLINT, ["check", ...paths, "--format", "html", "-o", file], { cwd: samples });
  await page.goto(pathToFileURL(file).href);
}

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
