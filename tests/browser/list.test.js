// The list, its filters and the address.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { follow, openReport, page, samples, scratch, textOf, textsOf, write } from "./browser.js";
import { chain, FURTHER_KINDS, pulse, rig } from "./rigs.js";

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
  await openReport(write("hebrew.json", readFileSync(join(samples, "ball_floats.json"), "utf8").replaceAll('"underside"', '"כדור"')));
  // "Offset of NAME: 0.15"
  const lefts = await page.locator("#caption").evaluate((caption) => {
    const texts = document.createTreeWalker(caption, NodeFilter.SHOW_TEXT);
    const found = {};
    while (texts.nextNode()) {
      for (const word of ["כדור", "0.15"]) {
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
  assert.ok(lefts["כדור"] < lefts["0.15"], JSON.stringify(lefts));
});

test("J and K go through a closed chain", async () => {
  await openReport(write("chain.json", chain), "--select", "shear");
  await page.keyboard.press("j");
  assert.ok(await page.locator(".chain .row[aria-current]").isVisible());
  await page.keyboard.press("j");
  await page.click(".chain > summary");
  await page.keyboard.press("k");
  assert.ok(await page.locator(".chain .row[aria-current]").isVisible());
});

test("what a filter hides leaves the stage and the link", async () => {
  await openReport("ball_floats.json", "raised_arm.json");
  const idInLink = () => page.evaluate(() => location.hash.slice(1).split("?")[0]);
  const ids = {};
  for (const check of ["shear", "anchor-displacement"]) {
    await page.selectOption("#check", check);
    assert.match(await textOf("#about h2"), new RegExp(check));
    ids[check] = await idInLink();
  }
  assert.notEqual(ids.shear, ids["anchor-displacement"]);
  await page.fill("#search", "no such name");
  assert.deepEqual([await idInLink(), await page.locator("#player").isHidden()], ["", true]);
  await page.fill("#search", "");
  assert.equal(await idInLink(), ids["anchor-displacement"]);
  await follow(`#${ids.shear}?check=anchor-displacement`);
  assert.match(await textOf(".cause:has([aria-current]) h3"), /shear/);
});

test("a search finds checks, kinds and severities", async () => {
  await openReport("ball_floats.json", "jelly_floats.json", "raised_arm.json");
  for (const [words, file] of [["shear", "raised_arm.json"], ["inherited", "raised_arm.json"], ["Anchor ERROR", "ball_floats.json"], ["anchor warning", "jelly_floats.json"]]) {
    await page.fill("#search", words);
    assert.deepEqual(await textsOf(".file:has(.cause) > summary .name"), [file], words);
  }
});

test("on a phone on its side, the list can have the height of the screen", async () => {
  await openReport(".");
  for (const [width, height] of [[568, 320], [667, 375], [844, 390]]) {
    await page.setViewportSize({ width, height });
    await page.locator(".row:visible").nth(12).evaluate((row) => row.scrollIntoView({ block: "center" }));
    const seen = await page.evaluate(() =>
      Array.from({ length: innerHeight }, (_, y) => document.elementFromPoint(100, y)).filter((at) => at?.closest("#list")).length);
    assert.ok(seen > 0.8 * height, `${seen} of ${height}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
