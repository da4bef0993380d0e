// Loads an asset from disk, under Node. The loader itself reads no files.

import { readFile, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

import { AssetError, loadAsset } from './loader/index.mjs';

/**
 * @param Jolt The initialised `jolt-physics` module.
 * @param {string} path Of the document.
 * @returns {Promise<import('./loader/asset.mjs').Asset>}
 */
export async function loadAssetFile(Jolt, path) {
  const bytes = await readFile(path).catch((cause) => {
    throw new AssetError('unreadable-file', `cannot read the document: ${cause.message}`, '', { cause });
  });
  // Windows PowerShell writes UTF-16 when output is redirected.
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  const folder = await realpath(dirname(path));

  return loadAsset(Jolt, text, async (buffer) => {
    const file = await realpath(join(folder, buffer));
    const way = relative(folder, file);
    if (way.split(sep)[0] === '..' || isAbsolute(way)) {
      throw new AssetError('bad-buffer-path', "a link leads outside the document's folder");
    }
    return readFile(file);
  });
}
