// Fetches the buffers that a document's shapes name.

import { AssetError } from './errors.mjs';
import { decodeJcol } from './jcol.mjs';

const ABSOLUTE_OR_UNPORTABLE = /^[/\\]|[\x00-\x1f<>:"|?*]/; // the colon rules out drives and URLs too
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)/i;

/**
 * @callback ReadBuffer
 * @param {string} path From the document's folder, with forward slashes and no "..". It is not URL-encoded.
 * @returns {ArrayBuffer | Uint8Array | Promise<ArrayBuffer | Uint8Array>}
 */

/**
 * Gives each shape that has a `buffer` the fields of an inline one. Each file is read once, all at the same time.
 * @param {object[]} shapes
 * @param {ReadBuffer} readBuffer
 */
export async function fillFromBuffers(shapes, readBuffer) {
  const reads = new Map();
  const fill = async (shape) => {
    const pointer = `${shape.pointer}/buffer`;
    const path = normalizePath(shape.buffer, pointer);
    if (!reads.has(path)) reads.set(path, readGeometry(path, readBuffer, pointer));
    const geometry = await reads.get(path);
    if (geometry.type !== shape.type) {
      throw new AssetError('buffer-kind', `${path} holds a ${geometry.type}, not a ${shape.type}`, pointer);
    }
    Object.assign(shape, geometry);
  };
  await Promise.all(shapes.filter((shape) => shape.buffer !== undefined).map(fill));
}

function normalizePath(reference, pointer) {
  const refuse = (reason) => new AssetError('bad-buffer-path', `${JSON.stringify(reference)} ${reason}`, pointer);
  if (ABSOLUTE_OR_UNPORTABLE.test(reference)) throw refuse('is not a relative path that every system allows');
  const parts = [];
  for (const part of reference.split(/[/\\]/)) {
    if (part === '..') {
      if (!parts.pop()) throw refuse("leads outside the document's folder");
    } else if (part !== '' && part !== '.') {
      parts.push(part);
    }
  }
  if (!parts.length || parts.some((part) => WINDOWS_DEVICE.test(part))) throw refuse('names no file');
  return parts.join('/');
}

async function readGeometry(path, readBuffer, pointer) {
  try {
    if (!readBuffer) throw new Error('loadAsset was given no function to read buffers with');
    const data = await readBuffer(path);
    if (data?.byteLength === undefined) throw new Error('the reader must return an ArrayBuffer or a Uint8Array');
    return decodeJcol(data);
  } catch (cause) {
    const code = cause instanceof AssetError ? cause.code : 'unreadable-file';
    throw new AssetError(code, `${path}: ${cause?.message ?? cause}`, pointer, { cause });
  }
}
