import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { accessFaults } from "./access.js";
import { box, chain, FURTHER_KINDS, pulse, rig } from "./rigs.js";
import { scene, sheet, SQUASH, track, YELLOW_SVG } from "./scenes.js";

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
  page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("data:") || complaints.push(request.url()));
});

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

async function openPage(...command) {
  const file = join(scratch, `${reports++}.html`);
  spawnSync(process.env.RIGLINT, [...command, "--report", `html=${file}`], { cwd: samples });
  await page.goto(pathToFileURL(file).href);
}

/** As if from a link in a message. */
async function follow(hash) {
  const address = page.url().split("#")[0] + hash;
  await page.goto("about:blank");
  await page.goto(address);
}

function write(file, content) {
  writeFileSync(join(scratch, file), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return join(scratch, file);
}

const openReport = (...paths) => openPage("check", ...paths);

const textsOf = (selector) => page.locator(selector).allTextContents();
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
  assert.ok((await textOf("#caption")).endsWith(`: ${await textOf(".row .value")}`));
  await page.keyboard.press("3");
  assert.equal(await textOf("#views [aria-pressed=true]"), "Top");
  assert.equal(await textOf(".plot:not(.own) .plot-name"), "Area, top");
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
  const ball = readFileSync(join(samples, "ball_floats.json"), "utf8");
  const named = write("named.json", ball.replaceAll(/"(ball|land|underside)"/g, JSON.stringify(`${name}\n\x1b[31m`)));
  await openReport(named, write("broken.glb", "glTF"));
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
  return write(file, { riglint: 1, nodes, clips });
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

/** Opens each finding by its link, and gives what the page says of it. */
const showEachFinding = () =>
  page.evaluate(() => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    const { files } = JSON.parse(text("#data"));
    return files.flatMap(({ causes }) => causes.flat()).map(({ id, check, kind, clip, number, unit }) => {
      history.replaceState(null, "", `#${id}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
      const [row, message, caption] = [".row[aria-current] .value", ".message", "#caption"].map(text);
      const plot = clip === null ? row : text(".plot.own .readout");
      const contact = check === "anchor-displacement" ? text("#stage .label.fault") : row;
      return { name: `${check}/${kind}`, number, unit, row, message, caption, plot, contact };
    });
  });

/** Whether a number in the text is this one, as far as the text rounds it. */
const tells = (text, number) =>
  [...text.matchAll(/\d+(?:\.(\d+))?/g)].some(([told, decimals = ""]) =>
    Math.abs(told - number) <= Math.min(0.51 * 10 ** -decimals.length, 0.05 * number));

test("message, picture and plot give the same number, for every kind of finding", async () => {
  const further = Object.entries(FURTHER_KINDS).map(([file, content]) => write(file, content));
  const compensated = "../tests/data/fbx/arm_7400_ascii.fbx";
  const runs = [[".", ...further, compensated, "--select", "all"], [compensated, "--engine", "unity"], ["glb", "--engine", "unity-humanoid"]];
  const seen = new Set();
  for (const run of runs) {
    await openReport(...run);
    for (const { name, number, unit, row, message, caption, plot, contact } of await showEachFinding()) {
      seen.add(name);
      assert.equal(plot, row, name);
      assert.ok(caption.includes(`: ${row}`) && contact.endsWith(row), `${name}: ${caption}, ${contact}, ${row}`);
      // A message may give a ratio as a change in percent, and then so does the picture.
      const percent = 100 * Math.abs(number - 1);
      const asChange = unit === "ratio" && tells(message, percent) && tells(caption, percent);
      assert.ok(asChange || tells(message, unit === "share" ? 100 * number : number), `${name}: ${row} is not in "${message}"`);
    }
  }
  const kinds = {
    shear: "inherited baked authored directional engine",
    "area-drift": "drift double-scale held overshoot ignored-scale",
    "anchor-displacement": "deformer pinned floor inferred",
    "engine-difference": "scale-composition inheritance scale-dropped left-over",
    volume: "uncompensated overcompensated",
    "squash-hold": "held",
    rebound: "too-large settle",
    impact: "token inverted",
    anticipation: "no-wind-up",
    strobing: "gap long-smear",
    "axis-jitter": "spin",
    "line-weight": "scaled-stroke",
    "loop-seam": "pose",
    "foot-slide": "travelling",
  };
  const all = Object.entries(kinds).flatMap(([check, names]) => names.split(" ").map((kind) => `${check}/${kind}`));
  assert.deepEqual(all.filter((name) => !seen.has(name)), []);
});

test("a double scale is plotted as what the second route adds", async () => {
  // Both go in a straight line to (1.25, 0.8) on frame 6, so on frame 3 the second adds 0.9.
  const nodes = [box("body"), box("head", { parent: "body", position: [0, 1] })];
  await openReport(write("twice.json", rig(nodes, [pulse("body", [1.25, 0.8]), pulse("head", [1.25, 0.8])])));
  assert.equal(await textOf(".plot.own .readout"), "×0.8");
  for (const [key, times, reading] of [["ArrowLeft", 3, "×0.9"], ["Home", 1, "×1"]]) {
    for (let i = 0; i < times; i++) await page.keyboard.press(key);
    assert.equal(await textOf(".plot.own .readout"), reading);
  }
});

test("a finding that is baselined or waived is listed and marked, and its clip has not passed", async () => {
  const baseline = join(scratch, "known.json");
  spawnSync(process.env.RIGLINT, ["ball_floats.json", "--write-baseline", baseline], { cwd: samples });
  const config = write("waiver.toml", '[[allow]]\ncheck = "anchor-displacement"\nreason = "it hovers"\n');
  for (const [level, ...flags] of [["baselined", "--baseline", baseline], ["waived", "--config", config]]) {
    await openReport("ball_floats.json", ...flags);
    assert.match(await textOf("#about .badge"), new RegExp(level));
    assert.equal(await textOf("#stage .label.fault"), "underside: +0.15");
    assert.equal(await page.locator("#stage .pivot").count(), 1);
    await page.keyboard.press("j");
    assert.match(await textOf("#about .badge"), new RegExp(level));
    assert.match(await textOf(".checks"), new RegExp(`anchor-displacement ${level}`));
    await page.click(`#level-${level}`);
    assert.equal(await textOf("#list"), "Nothing matches.");
  }
});

test("Back returns to the previous finding, with its filters", async () => {
  await openReport("ball_floats.json", "ball_creeps.json", "raised_arm.json");
  const first = await textOf(".message");
  await page.keyboard.press("j");
  await page.fill("#search", "ball");
  const [second, link] = [await textOf(".message"), new URL(page.url()).hash];
  await page.locator(".row").first().click();
  await page.fill("#search", "");
  await page.locator(".row").last().click();
  const goBackTo = async (message) => {
    await page.goBack();
    await page.locator(".message", { hasText: message }).waitFor();
  };
  await page.goBack();
  await goBackTo(second);
  assert.equal(await page.inputValue("#search"), "ball");
  await goBackTo(first);
  assert.equal(await page.locator(".file").count(), 3);
  await follow(link);
  assert.deepEqual([await textOf(".message"), await page.locator(".file").count()], [second, 2]);
});

test("a link to a finding that is gone says so, and one to a quiet note shows its row", async () => {
  await openReport(write("authored.json", FURTHER_KINDS["authored.json"]), "ball_floats.json");
  for (const link of ["#0123456789abcdef", "#%E0%A4"]) {
    await follow(link);
    assert.match(await textOf("#about"), /not in this report/);
    assert.ok(await page.locator("#player").isHidden());
  }
  const { files } = JSON.parse(await textOf("#data"));
  await follow(`#${files.flatMap(({ causes }) => causes.flat()).find(({ quiet }) => quiet).id}`);
  assert.ok(await page.locator(".row[aria-current] .quiet").isVisible());
  assert.equal(await page.getAttribute("#level-quiet", "aria-pressed"), "true");
});

test("level filters hide files too, and J and K work after the drop-down", async () => {
  await openReport("ball_floats.json", "ball_floats_fixed.json", "jelly_floats.json");
  const files = async () => (await textsOf(".file > summary .name")).sort();
  await page.click("#level-error");
  assert.deepEqual(await files(), ["ball_floats_fixed.json", "jelly_floats.json"]);
  await page.click("#level-passed");
  await page.reload();
  assert.deepEqual(await files(), ["jelly_floats.json"]);
  await page.click("#level-error");
  for (const [key, file] of [["j", /jelly_floats/], ["k", /ball_floats/]]) {
    await page.focus("#check");
    await page.selectOption("#check", "anchor-displacement");
    await page.keyboard.press(key);
    assert.match(await textOf(".place"), file);
  }
});

test("a chain of causes is one entry", async () => {
  await openReport(write("chain.json", chain), "--select", "shear");
  assert.deepEqual(await textsOf(".cause h3 .name"), ["body"]);
  assert.match(await textOf("#about"), /A chain of 2 causes starts at body/);
  await page.click(".chain > summary");
  await page.keyboard.press("j");
  assert.match(await textOf("#about"), /may follow from body/);
  await page.reload();
  assert.ok(await page.locator(".chain .row[aria-current]").isVisible());
});

test("a borrowed clip names its file", async () => {
  await openReport("raised_arm.json", "--clips-from", write("wave.json", rig(
    [{ name: "body" }, { name: "right_arm", parent: "body", position: [0.38, 1.3], rotation: -90 }],
    [pulse("body", [2, 0.5]), { target: "right_arm", property: "rotation", keys: [[0, -45]] }],
  )), "--clip", "move", "--select", "shear");
  assert.match(await textOf(".place"), /wave\.json, on raised_arm\.json/);
});

test("a name that reads from right to left leaves the numbers beside it in order", async () => {
  await openReport(write("hebrew.json", readFileSync(join(samples, "ball_floats.json"), "utf8").replaceAll('"ball"', '"כדור"')));
  // "the scale of NAME (1.43, 0.7) makes"
  const lefts = await page.locator(".message").evaluate((message) => {
    const texts = document.createTreeWalker(message, NodeFilter.SHOW_TEXT);
    const found = {};
    while (texts.nextNode()) {
      for (const word of ["כדור", "1.43", "0.7"]) {
        const at = texts.currentNode.data.indexOf(word);
        if (at < 0) continue;
        const range = new Range();
        range.setStart(texts.currentNode, at);
        range.setEnd(texts.currentNode, at + word.length);
        found[word] ??= range.getBoundingClientRect().left;
      }
    }
    return found;
  });
  assert.ok(lefts["כדור"] < lefts["1.43"] && lefts["1.43"] < lefts["0.7"], JSON.stringify(lefts));
});

test("a diff has history and filters too", async () => {
  await openPage("diff", writeLifts("old.json", { nod: 0.1, hop: 0.2 }), writeLifts("new.json", { nod: 0.2, hop: 0.7 }));
  await page.keyboard.press("j");
  await page.click("#level-same");
  await page.reload();
  assert.deepEqual(await textsOf(".row .name"), ["hop", "nod"]);
  assert.equal(await textOf(".row[aria-current] .name"), "nod");
  await page.goBack();
  await page.locator(".row[aria-current]", { hasText: "hop" }).waitFor();
  await follow("#gone");
  assert.match(await textOf("#about"), /not in this report/);
});

const FIX = ["fix", "ball_floats.json", "engines/hanging_arm.json", "--dry-run"];

test("the page of a repair says what was done, and what was declined and why", async () => {
  await openPage(...FIX);
  assert.match(await textOf("#summary"), /1 finding repaired, 1 declined\. This was a dry run/);
  assert.match(await textOf("#about"), /repaired.*Before, the scale of ball.*Repair.*It moved/);
  assert.equal(await textOf("#frame"), "frame 12");
  assert.match(await textOf("#legend"), /AfterBefore/);
  await page.locator(".row", { hasText: "declined" }).click();
  assert.match(await textOf("#about"), /Because.*By hand/);
});

test("contrast and target sizes meet WCAG AA, in both themes and on a phone", async () => {
  const pages = [
    ["check", "glb", "ball_floats.json", "jelly_floats.json", "big_head.json", "engines/duck.json", write("chain.json", chain), write("cut.glb", "glTF")],
    ["diff", writeLifts("old.json", { idle: 0, hop: 0.2, gone: 0.3 }), writeLifts("new.json", { idle: 0, hop: 0.7, born: 0.9 })],
    FIX,
  ];
  const faults = new Set();
  for (const command of pages) {
    await openPage(...command);
    for (const [width, leastTarget] of [[390, 36], [1366, 24]]) {
      await page.setViewportSize({ width, height: 768 });
      for (const fault of await page.evaluate(accessFaults, leastTarget)) faults.add(`${command[0]} at ${width}: ${fault}`);
    }
  }
  assert.deepEqual([...faults], []);
});

function writeScene(options, name = "hero.tscn") {
  write("project.godot", "config_version=5\n");
  write("sheet.tga", sheet());
  write("yellow.svg", YELLOW_SVG);
  return write(name, scene(options));
}

/** That the middles of an outline's quarters, from the top left along the rows, have these colours. */
async function assertQuarters(expected, outline = "#stage .played") {
  const read = () => page.locator(outline).evaluate((path) => {
    const { x, y, width, height } = path.getBBox();
    const names = { "255,0,0": "red", "0,255,0": "green", "0,0,255": "blue", "255,255,0": "yellow", "0,0,0": "black" };
    return [[1, 1], [3, 1], [1, 3], [3, 3]].map(([across, down]) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(document.getElementById("art"), -Math.round(x + (across * width) / 4), -Math.round(y + (down * height) / 4));
      const { data } = context.getImageData(0, 0, 1, 1);
      return data[3] === 0 ? "clear" : `${data[3] < 255 ? "faint " : ""}${names[data.slice(0, 3)]}`;
    }).join(", ");
  });
  await page.evaluate(() => Promise.all(JSON.parse(document.getElementById("data").textContent).images.map((src) =>
    Object.assign(new Image(), { src }).decode())));
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await read(), expected);
}

test("a scene's sprite is drawn upright in its outline, over its collider's floor", async () => {
  await openReport(writeScene());
  await assertQuarters("blue, red, red, red");
  const [played, collider, floor] = await Promise.all(["played", "collider", "floor"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear(played.width / collider.width, 2);
  assertNear((floor.bottom - collider.bottom) / collider.height, 0);
  assertNear((floor.bottom - played.bottom) / collider.height, 0.25);
  assert.match(await textOf("#legend"), /ColliderFloor$/);
  assert.deepEqual(await page.evaluate(accessFaults, 24), []);
  await page.keyboard.press("i");
  assert.equal(await page.locator("#art").isVisible(), false);
});

test("a scene's sprites swap, flip and hide, and it has no floor where nothing stands", async () => {
  const tracks = SQUASH + track(1, "Art:frame", "0, 1, 1") + track(2, "Art:flip_h", "false, true, true") +
    track(3, "Cover:visible", "false, false, true");
  const more = '[node name="Cover" type="Sprite2D" parent="."]\ntexture = ExtResource("yellow")';
  await openReport(writeScene({ root: "Node2D", tracks, more }));
  await page.locator(".row").first().click();
  for (const [frame, colours] of [["0", "blue, red, red, red"], ["8", "green, blue, green, green"], ["14", "yellow, yellow, yellow, yellow"]]) {
    await page.locator("#scrubber").fill(frame);
    await assertQuarters(colours);
  }
  assert.equal(await page.locator("#stage .floor").count(), 0);
  assert.match(await textOf("#legend"), /No floor/);
});

test("a scene's sprites keep their order and tint, and a polygon its texture", async () => {
  const polygon = `[node name="Skin" type="Polygon2D" parent="Art"]
texture = ExtResource("sheet")
polygon = PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)
uv = PackedVector2Array(20, 12, 28, 12, 28, 4, 20, 4)
`;
  for (const [setting, colours] of [
    ["", "green, green, blue, green"],
    ["z_index = -1", "blue, red, red, red"],
    ["modulate = Color(1, 0, 1, 1)", "black, black, blue, black"],
  ]) {
    await openReport(writeScene({ more: polygon + setting }));
    await assertQuarters(colours);
  }
});

test("a diff of a scene draws the old sprite faintly", async () => {
  await openPage("diff", writeScene(), writeScene({ more: "offset = Vector2(0, -20)" }, "raised.tscn"));
  await assertQuarters("blue, red, red, red");
  await assertQuarters("faint blue, faint red, faint red, faint red", "#stage .ghost");
});
