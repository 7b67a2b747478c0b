// Keys, the theme, and access for all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { accessFaults } from "./access.js";
import { FIX, openPage, openReport, page, textOf, write, writeLifts } from "./browser.js";
import { chain, floater, walk } from "./rigs.js";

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

test("contrast and target sizes meet WCAG AA, in both themes and on a phone", async () => {
  const pages = [
    ["check", "glb", "ball_floats.json", "jelly_floats.json", "big_head.json", "engines/duck.json", write("chain.json", chain), write("cut.glb", "glTF")],
    ["diff", writeLifts("old.json", { idle: 0, hop: 0.2, gone: 0.3 }), writeLifts("new.json", { idle: 0, hop: 0.7, born: 0.9 })],
    FIX,
    ["check", write("walk.json", walk({ travel: 1.6, nod: 15 })), "--select", "motion"],
    ["diff", write("sound.json", floater(1)), write("spoilt.json", floater(0.5))],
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

test("keys work on other layouts", async () => {
  await openReport("glb/hero.glb", "raised_arm.json");
  const type = (key, code, more = {}) => page.dispatchEvent("body", "keydown", { key, code, ...more });
  const address = () => page.evaluate(() => location.hash);
  const first = await address();
  for (const [layout, next, previous] of [
    ["Russian", ["о", "KeyJ"], ["л", "KeyK"]],
    ["Greek", ["ξ", "KeyJ"], ["κ", "KeyK"]],
    ["Hebrew", ["ח", "KeyJ"], ["ל", "KeyK"]],
    ["Dvorak", ["j", "KeyC"], ["k", "KeyV"]],
  ]) {
    await type(...next);
    assert.notEqual(await address(), first, layout);
    await type(...previous);
    assert.equal(await address(), first, layout);
  }
  await type("h", "KeyJ"); // Dvorak
  assert.equal(await address(), first);
  await page.locator(".file", { hasText: "hero.glb" }).locator(".row").first().click();
  await type('"', "Digit3"); // AZERTY
  assert.equal(await textOf("#views [aria-pressed=true]"), "Top");
  await type("/", "KeyQ", { ctrlKey: true, altKey: true, modifierAltGraph: true }); // Brazilian
  assert.equal(await page.evaluate(() => document.activeElement.id), "search");
});

const themeOf = (shown) => shown.evaluate(() => getComputedStyle(document.documentElement).colorScheme);

test("a chosen theme outlasts a reload, until it is the system's again", async () => {
  await openReport("ball_floats.json");
  await page.click("#theme");
  await page.reload();
  assert.equal(await themeOf(page), "dark");
  await page.click("#theme");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.reload();
  assert.equal(await themeOf(page), "dark");
  await page.emulateMedia({ colorScheme: "light" });
});

test("the theme can be changed in a sandboxed frame, which has no storage", async () => {
  await openReport("ball_floats.json");
  const host = write("host.html", `<iframe sandbox="allow-scripts" src="${page.url()}" width="1200" height="700"></iframe>`);
  await page.goto(pathToFileURL(host).href);
  const [frame] = page.mainFrame().childFrames();
  await assert.rejects(frame.evaluate(() => localStorage), /SecurityError/);
  await frame.click("#theme");
  assert.equal(await themeOf(frame), "dark");
});
