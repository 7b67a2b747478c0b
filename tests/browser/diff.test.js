// The pages of `diff` and `fix`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertNear, boxOf, FIX, follow, openPage, openPageIn, page, scratch, textOf, textsOf, write, writeLifts } from "./browser.js";
import { face, floater } from "./rigs.js";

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

test("the page of a repair says what was done, and what was declined and why", async () => {
  await openPage(...FIX);
  assert.match(await textOf("#summary"), /1 finding repaired, 1 declined\. This was a dry run/);
  assert.match(await textOf("#about"), /repaired.*Before, .*ball.*Repair.*It moved/);
  assert.equal(await textOf("#frame"), "frame 12");
  assert.match(await textOf("#legend"), /AfterBefore/);
  await page.locator(".row", { hasText: "declined" }).click();
  assert.match(await textOf("#about"), /Declined.*By hand/);
});

test("a close-up comes closer, and stays so on frames that do not differ", async () => {
  for (const command of [["diff", writeLifts("old.json", { hop: 0.2 }), writeLifts("new.json", { hop: 0.3 })], FIX]) {
    await openPage(...command);
    for (const key of ["w", "Home"]) {
      await page.keyboard.press(key);
      const far = await boxOf("#stage .played");
      await page.keyboard.press("c");
      assert.ok((await boxOf("#stage .played")).height > 1.5 * far.height, `${command[0]}, ${key}`);
      await page.keyboard.press("c");
    }
  }
});

test("a diff outlines the part that it names, and a close-up holds all of it", async () => {
  const turned = { ...face(3), clips: [{ name: "move", tracks: [{ target: "eye", property: "rotation", keys: [[0, 90], [6, 80], [12, 90]] }] }] };
  await openPage("diff", write("old.json", { ...face(3), clips: [{ name: "move", length: 12 }] }), write("new.json", turned));
  await page.keyboard.press("c");
  const stage = await page.locator("#stage").boundingBox();
  const [now, before] = await Promise.all(["part", "second-part"].map((kind) => boxOf(`#stage .${kind}`)));
  assertNear(before.width / before.height, 0.2 / 3);
  assert.ok(now.width > 3 * before.width && now.top >= 0 && now.bottom <= stage.height);
});

test("the page of a repair opens on the largest", async () => {
  await openPage("fix", write("a.json", floater(0.8)), write("b.json", floater(0.5)), write("c.json", floater(0.7)), "--dry-run");
  assert.match(await textOf(".place"), /b\.json/);
  assert.equal(await textOf("#stage .label.fault"), "25%");
});

test("a declined finding has its severity, its picture and its remedy", async () => {
  await openPage(...FIX);
  await page.locator(".row", { hasText: "declined" }).click();
  assert.deepEqual(await page.locator("#about .badge").evaluateAll((all) => all.map(({ className }) => className)), ["badge declined", "badge error"]);
  assert.equal(await textOf("#frame"), "frame 6");
  assert.match(await textOf("#legend"), /In Unreal/);
  assert.ok(await page.locator("#stage .second-part").isVisible());
  assert.match(await page.locator("#about .fact", { hasText: "By hand" }).textContent(), /deformer/);
  await page.locator(".row", { hasText: "repaired" }).click();
  assert.equal(await textOf("#ghost"), "Before");
});

/** A commit of four rigs, each of which is then squashed by another amount, or only saved again. */
function openChangedRigs() {
  const folder = mkdtempSync(join(scratch, "game-"));
  const squashes = { better: [0.3, 1], kept: [1, 1], spoilt: [1, 0.5], sunk: [0.8, 0.7] };
  const save = (side) => Object.entries(squashes).forEach(([name, both]) =>
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(floater(both[side]), null, side)));
  const git = (...words) => execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...words], { cwd: folder, stdio: "pipe" });
  save(0);
  git("init");
  git("add", ".");
  git("commit", "--no-gpg-sign", "-m", "rigs");
  save(1);
  return openPageIn(folder, "diff", "--against", "HEAD");
}

test("a rig that gained an error comes first, is marked, and plays it", async () => {
  await openChangedRigs();
  const summary = page.locator(".file > summary").first();
  assert.match(await summary.textContent(), /spoilt\.json.*1 new error$/);
  assert.equal(await summary.locator(".symbol.error").count(), 1);
  assert.equal(await page.locator(".file > summary", { hasText: "better.json" }).locator(".symbol.changed").count(), 1);
  await page.fill("#search", "new anchor");
  assert.match(await textOf("#about h2"), /new.*error.*anchor-displacement/);
  assert.equal(await textOf("#stage .label.fault"), await textOf(".plot.own .readout"));
});

test("the counts on the buttons are the header's", async () => {
  await openChangedRigs();
  const [, clips, findings] = (await textOf("#summary")).match(/Clips: (.*)\. Findings: (.*)\./);
  const totals = [...`${clips}, ${findings}`.matchAll(/(\d+) (\w+)/g)].map(([, count, level]) => [level, count]);
  assert.deepEqual(totals.map(([level]) => level), ["changed", "same", "new", "worse", "mended"]);
  for (const [level, count] of totals) assert.deepEqual((await textOf(`#level-${level}`)).match(/\d+/g), [count], level);
});
