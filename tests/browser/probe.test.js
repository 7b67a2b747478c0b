import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";

import { chromium } from "playwright-core";
import { Box3, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const scratch = mkdtempSync(join(tmpdir(), "riglint-"));
after(() => rmSync(scratch, { recursive: true }));

const probe = (file, format) => execFileSync(process.env.RIGLINT, ["probe", file, "--format", format], { encoding: "utf8" });
const assertNear = (value, expected, slack) => assert.ok(Math.abs(value - expected) < slack, `${value} is not ${expected}`);

/** A GLB of an octahedron 2 high, whose own origin is at its middle. */
function gem(name, nodes) {
  const tips = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  const faces = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((signs) => tips.flatMap((tip, axis) => tip.map((v) => (signs >> axis & 1 ? -v : v))));
  const data = Buffer.from(new Float32Array(faces).buffer);
  const json = JSON.stringify({
    asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 24, type: "VEC3", min: [-1, -1, -1], max: [1, 1, 1] }],
    bufferViews: [{ buffer: 0, byteLength: data.length }], buffers: [{ byteLength: data.length }],
  });
  const text = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  writeFileSync(join(scratch, name), Buffer.concat([
    Buffer.from("glTF"), words(2, 28 + text.length + data.length, text.length), Buffer.from("JSON"), text,
    words(data.length), Buffer.from("BIN\0"), data]));
  return join(scratch, name);
}

test("in three.js, the code keeps the feet planted and the volume", async () => {
  const onItsSide = { name: "gem", mesh: 0, translation: [0, 3, 0], rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [2, 2, 2] };
  for (const file of [fileURLToPath(new URL("../../sample_rigs/glb/hero_fixed.glb", import.meta.url)), gem("side.glb", [onItsSide])]) {
    const [{ path, code }] = JSON.parse(probe(file, "json")).files[0].recommendations;
    const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
    const measure = () => {
      scene.updateMatrixWorld(true);
      const box = new Box3().setFromObject(scene, true), size = box.getSize(new Vector3());
      return { feet: box.min.y, height: size.y, volume: size.x * size.y * size.z };
    };
    const rest = measure();
    runInNewContext(`${code}\nsquash(0.6);`, { figure: path ? scene.getObjectByName(path.split("/").at(-1)) : scene });
    const squashed = measure();
    assertNear(squashed.feet, rest.feet, 1e-3);
    assertNear(squashed.height / rest.height, 0.6, 1e-4);
    assertNear(squashed.volume / rest.volume, 1, 1e-4);
  }
});

test("the page draws each node side by side, and the slider squashes them", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const file = gem("page.glb", [{ name: "feet", children: [1] }, { name, mesh: 0, translation: [0, 1, 0] }]);
  writeFileSync(join(scratch, "page.html"), probe(file, "html"));
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage(), complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    await page.goto(pathToFileURL(join(scratch, "page.html")).href);
    assert.deepEqual(await page.locator("h3").allTextContents(), ["feet: safe", `${name}: unsafe`]);
    const lifts = () => page.locator("article").evaluateAll((cards) => cards.map((card) => {
      const [figure, ghost] = [".figure", ".unsquashed"].map((kind) => card.querySelector(kind).getBBox());
      return (ghost.y + ghost.height - figure.y - figure.height) / ghost.height;
    }));
    (await lifts()).forEach((lift, i) => assertNear(lift, [0, 0.15][i], 0.015));
    await page.locator("#amount").press("Home");
    assert.equal(await page.locator("#shown").textContent(), "0.5");
    (await lifts()).forEach((lift, i) => assertNear(lift, [0, 0.25][i], 0.015));
    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
});
