// node validate.mjs FILE.glb: the Khronos validator, with its default settings.
import { readFile } from 'node:fs/promises';
import { validateBytes } from 'gltf-validator';

const { issues } = await validateBytes(new Uint8Array(await readFile(process.argv[2])));
console.log(`${issues.numErrors} errors, ${issues.numWarnings} warnings`);
