// Loads jolt-assets documents into the npm package `jolt-physics`. Copy this folder whole: it imports nothing else.

export { loadAsset } from './asset.mjs';
export { AssetError } from './errors.mjs';
export { Belts } from './conveyors.mjs';
export { decodeJcol } from './jcol.mjs';
export { World } from './world.mjs';
