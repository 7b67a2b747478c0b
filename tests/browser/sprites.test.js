// A scene's sprites, colliders and floor.
import assert from "node:assert/strict";
import { test } from "node:test";

import { accessFaults } from "./access.js";
import { assertNear, boxOf, openPage, openReport, page, textOf, write } from "./browser.js";
import { scene, sheet, SQUASH, track, YELLOW_SVG } from "./scenes.js";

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
