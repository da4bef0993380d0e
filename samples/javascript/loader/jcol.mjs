// Reads .jcol buffers of layout 1.

import { AssetError } from './errors.mjs';

const SIGNATURE = [0x89, 0x4a, 0x43, 0x4f, 0x4c, 0x0d, 0x0a, 0x1a];
const LAYOUT = 1;
const TYPES = { 1: 'convex', 2: 'mesh', 3: 'heightfield' };
const HEADER_SIZE = 24;
const CRC_SIZE = 4;
const MAX_SIZE = 8 * 1024 * 1024;

/** The height that stands for a hole, in a buffer and in Jolt: the greatest float32. */
export const HOLE = 3.4028234663852886e38;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, entry) => {
  for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
  return entry;
});

/**
 * Arrays are flat: three numbers for each point, vertex or triangle, and a row of heights for each Y.
 * @typedef {{type: 'convex', points: Float32Array}
 *   | {type: 'mesh', vertices: Float32Array, triangles: Uint32Array}
 *   | {type: 'heightfield', sample_count: number, cell_size: Float32Array, heights: Float32Array}} Geometry
 */

/**
 * @param {ArrayBuffer | Uint8Array} data
 * @returns {Geometry} With finite numbers, and indices that are in range.
 * @throws {AssetError}
 */
export function decodeJcol(data) {
  const bytes = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const { type, a, b } = checkContainer(view);

  if (type === 'convex') return { type, points: readFloats(view, HEADER_SIZE, 3 * a) };
  if (type === 'heightfield') {
    const cell_size = readFloats(view, HEADER_SIZE, 2);
    return { type, sample_count: a, cell_size, heights: readFloats(view, HEADER_SIZE + 8, a * a) };
  }
  const vertices = readFloats(view, HEADER_SIZE, 3 * a);
  const triangles = new Uint32Array(3 * b).map((_, i) => view.getUint32(HEADER_SIZE + 12 * a + 4 * i, true));
  checkIndices(triangles, a);
  return { type, vertices, triangles };
}

/** Jolt reads a triangle's vertices before it checks their indices, so this must come first. */
export function checkIndices(indices, vertexCount, pointer = '') {
  const at = indices.findIndex((index) => !Number.isInteger(index) || index < 0 || index >= vertexCount);
  if (at < 0) return;
  const reason = `triangle ${Math.floor(at / 3)} uses vertex ${indices[at]}, but there are ${vertexCount} vertices`;
  throw new AssetError('index-out-of-range', reason, pointer);
}

/** No count is trusted before it agrees with the file's length. */
function checkContainer(view) {
  const size = view.byteLength;
  if (size > MAX_SIZE) throw new AssetError('jcol-too-large', `the buffer has ${size} bytes, past the limit of 8 MiB`);
  if (SIGNATURE.slice(0, size).some((byte, i) => view.getUint8(i) !== byte)) {
    const causes = 'another tool wrote it, it was copied as text, or it is a Git LFS pointer';
    throw new AssetError('jcol-foreign', `the buffer lacks the signature: ${causes}`);
  }
  if (size < HEADER_SIZE + CRC_SIZE) throw new AssetError('jcol-truncated', `the buffer ends after ${size} bytes`);

  const [layout, kind] = [8, 10].map((offset) => view.getUint16(offset, true));
  const [a, b, payloadSize] = [12, 16, 20].map((offset) => view.getUint32(offset, true));
  if (layout > LAYOUT) throw new AssetError('jcol-newer-layout', `the buffer has layout ${layout}, not ${LAYOUT}`);
  const type = TYPES[kind];
  if (layout !== LAYOUT || !type) {
    throw new AssetError('jcol-bad-header', `there is no such thing as layout ${layout} with kind ${kind}`);
  }
  const needed = type === 'heightfield' ? 8 + 4 * a * a : 12 * (a + b);
  if (needed !== payloadSize || (b !== 0 && type !== 'mesh')) {
    throw new AssetError('jcol-count-mismatch', `counts of ${a} and ${b} do not fit a ${type} of ${payloadSize} bytes`);
  }
  const whole = HEADER_SIZE + payloadSize + CRC_SIZE;
  if (size < whole) throw new AssetError('jcol-truncated', `the buffer ends after ${size} of ${whole} bytes`);
  if (size > whole) throw new AssetError('jcol-trailing-bytes', `the buffer has ${size - whole} bytes after its end`);
  if (crc32(view, size - CRC_SIZE) !== view.getUint32(size - CRC_SIZE, true)) {
    throw new AssetError('jcol-checksum', 'the CRC-32 does not match the content: the buffer is corrupt');
  }
  return { type, a, b };
}

function crc32(view, size) {
  let crc = -1;
  for (let i = 0; i < size; i++) crc = CRC_TABLE[(crc ^ view.getUint8(i)) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

function readFloats(view, offset, count) {
  const values = new Float32Array(count).map((_, i) => view.getFloat32(offset + 4 * i, true));
  const at = values.findIndex((value) => !Number.isFinite(value));
  if (at >= 0) throw new AssetError('float32-range', `the number at byte ${offset + 4 * at} is ${values[at]}`);
  return values;
}
