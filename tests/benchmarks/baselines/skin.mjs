// node skin.mjs FILE.glb: three.js poses each frame of each clip, and places each vertex in the world. That is the
// least that a linter written on it would do before it measured anything.
import { readFile } from 'node:fs/promises';
import { AnimationMixer, LoopOnce, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const FPS = 30;

// Node.js cannot decode images, and riglint does not read them either.
const loader = new GLTFLoader().register(() => ({ name: 'blank_textures', loadTexture: async () => new Texture() }));
const bytes = new Uint8Array(await readFile(process.argv[2]));
const { scene, animations } = await loader.parseAsync(bytes.buffer, '');
const meshes = scene.getObjectsByProperty('isMesh', true);

const mixer = new AnimationMixer(scene);
const vertex = new Vector3();
let frames = 0;
let lowest = Infinity;
for (const clip of animations) {
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  for (let frame = 0; frame <= Math.round(clip.duration * FPS); ++frame, ++frames) {
    mixer.update(frame === 0 ? 0 : 1 / FPS);
    scene.updateMatrixWorld();
    for (const mesh of meshes) {
      for (let i = 0; i < mesh.geometry.attributes.position.count; ++i) {
        lowest = Math.min(lowest, mesh.getVertexPosition(i, vertex).applyMatrix4(mesh.matrixWorld).y);
      }
    }
  }
  action.stop();
}
console.log(`${frames} frames, lowest point ${lowest}`);
