// What the page of `check` draws and plots.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, boxOf, openReport, page, textOf, textsOf, write } from "./browser.js";
import { box, face, FURTHER_KINDS, pulse, rig, walk } from "./rigs.js";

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

test("a finding is told as a headline, and a fact to a line", async () => {
  await openReport("ball_floats.json");
  const [[finding]] = JSON.parse(await textOf("#data")).files[0].causes;
  assert.equal((await textOf(".message")).slice(1, -1), finding.headline.slice(1));
  assert.ok(finding.facts.length > 1);
  assert.deepEqual(await textsOf(".facts .fact span"), finding.facts.map(([, text]) => text));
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

test("a 3D rig has three views, and the angle drawn is the finding's", async () => {
  await openReport("glb/hero.glb");
  await page.selectOption("#check", "shear");
  await page.locator(".row").first().click();
  assert.ok((await textOf("#caption")).endsWith(`: ${await textOf(".row .value")}`));
  await page.keyboard.press("3");
  assert.equal(await textOf("#views [aria-pressed=true]"), "Top");
  assert.equal(await textOf(".plot:not(.own) .plot-name"), "Area, top");
});

/** Opens each finding by its link, and gives what the page says of it. */
const showEachFinding = () =>
  page.evaluate(() => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    const { files } = JSON.parse(text("#data"));
    return files.flatMap(({ causes }) => causes.flat()).map(({ id, check, kind, clip, number, unit }) => {
      history.replaceState(null, "", `#${id}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
      const [row, caption] = [".row[aria-current] .value", "#caption"].map(text);
      const message = [...document.querySelectorAll(".message, .facts .fact")].map(({ textContent }) => textContent).join("; ");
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

const openOnly = (check, content, ...flags) => openReport(write("rig.json", content), "--select", check, ...flags);
const readout = async () => parseFloat(await textOf(".plot.own .readout"));

test("a foot is drawn where it landed, with a line along the floor to where it is", async () => {
  // The root goes 0.8 in a step of 0.6, so a foot that is 0.35 long slides by 0.2.
  await openOnly("foot-slide", walk({ travel: 1.6 }));
  const [foot, landed, line, floor] = await Promise.all(["part", "second-part", "shift", "floor"].map((kind) => boxOf(`#stage .${kind}`)));
  for (const slide of [foot.left - landed.left, line.width]) assert.ok(Math.abs((0.35 * slide) / foot.width - 0.2) < 0.005);
  assert.ok(line.height === 0 && Math.abs(line.bottom - floor.bottom) < 0.5);
  assert.equal(await textOf("#stage .label.fault"), "0.2");
});

test("a quiet note is drawn, however many clips come before it", async () => {
  // The first five use up the work that clips with no fault may take.
  const clips = Array.from({ length: 7 }, (_, i) => ({ name: `shuffle ${i}`, length: 499, tracks: [
    { target: "left", property: "position.x", keys: [[0, 0.3], [12, 0.7]] },
  ] }));
  await openOnly("foot-slide", { ...walk({}), clips });
  await page.click("#level-quiet");
  const rows = await page.locator(".cause .row").all();
  assert.equal(rows.length, 7);
  for (const row of rows) {
    await row.click();
    assert.ok(await page.locator("#stage .second").isVisible());
  }
});

test("no two entries of a legend look alike", async () => {
  await openReport(write("slides.json", walk({ travel: 1.6, nod: 15 })), write("face.json", face(1)), "ball_floats.json", "--select", "all", "--engine", "unreal");
  for (const row of await page.locator(".cause .row:visible").all()) {
    await row.click();
    const looks = await page.locator(".swatch").evaluateAll((swatches) => swatches.map((swatch) => {
      const { border, backgroundColor, height, borderRadius } = getComputedStyle(swatch);
      return [border, backgroundColor, height, borderRadius].join();
    }));
    assert.equal(new Set(looks).size, looks.length, await textOf("#legend"));
  }
});

test("an engine's difference is marked on a part that lies inside the silhouette", async () => {
  // The file halves the eye's length, and Unreal its width. An end is then 0.25 farther out, and 0.05 farther in.
  await openOnly("engine-difference", face(1), "--engine", "unreal");
  await page.keyboard.press("c");
  const [eye, inEngine, line] = await Promise.all(["part", "second-part", "shift"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear(inEngine.height / eye.height, 2);
  assertNear(inEngine.width / eye.width, 0.5);
  assertNear(line.height / eye.height, 0.5);
  assert.equal(await textOf("#stage .label.fault"), "6.37%");
});

test("a loop's plot is the step to the next frame, which is largest at the seam", async () => {
  // A top corner is 0.559 from the neck. Its chord over 15 degrees is 7.3% of 2, and over a 24th of that 0.305%.
  await openOnly("loop-seam", walk({ nod: 15 }));
  assert.equal(await readout(), 7.3);
  for (let frame = 23; frame >= 0; frame--) {
    await page.keyboard.press("ArrowLeft");
    assertNear(await readout(), 0.305);
  }
  const [limit, curve] = await Promise.all(["limit", "curve"].map((kind) => boxOf(`.plot.own .${kind}`)));
  assert.ok(limit.left > curve.left + (curve.width * 23) / 24, "the limit does not hold for ordinary steps");
});

test("a close-up holds all of the named part, in both poses", async () => {
  await openOnly("engine-difference", face(3), "--engine", "unreal");
  const far = await boxOf("#stage .played");
  await page.keyboard.press("c");
  assert.ok((await boxOf("#stage .played")).height >= far.height);
  const stage = await page.locator("#stage").boundingBox();
  for (const kind of ["part", "second-part"]) {
    const { top, bottom } = await boxOf(`#stage .${kind}`);
    assert.ok(top >= 0 && bottom <= stage.height, kind);
  }
});
