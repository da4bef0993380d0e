// Stand-ins for the GameMaker functions that samples/gml/jcol.gml calls. They follow the manual, but throw wherever
// GameMaker would carry on with a wrong value.
import { runInNewContext } from 'node:vm';

const TYPES = {
  buffer_u8: { size: 1, get: 'getUint8' },
  buffer_u16: { size: 2, get: 'getUint16' },
  buffer_u32: { size: 4, get: 'getUint32' },
  buffer_f32: { size: 4, get: 'getFloat32' },
};

/** What buffer_crc32 may make of the register at the end. The HTML5 runner's is the first. */
export const CRC_CONVENTIONS = {
  'not inverted': (register) => register >>> 0,
  'not inverted, signed': (register) => register | 0,
  zlib: (register) => ~register >>> 0,
  'zlib, signed': (register) => ~register,
};

function demand(condition, complaint) {
  if (!condition) throw new Error(complaint);
}

function number(value) {
  demand(typeof value === 'number' && !Number.isNaN(value), `${value} is not a number`);
  return value;
}

/**
 * Runs a script, and returns its functions.
 * @param {Map<string, Uint8Array>} files
 */
export function runScript(source, files, convention) {
  const live = new Map();
  let handles = 0;
  const region = (buffer, offset, size) => {
    demand(live.has(buffer), `buffer ${buffer} does not exist`);
    const bytes = live.get(buffer);
    demand(Number.isInteger(offset) && Number.isInteger(size), `${size} bytes at ${offset} are not whole`);
    demand(offset >= 0 && size >= 0 && offset + size <= bytes.length, `${size} bytes at ${offset} are out of bounds`);
    return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
  };

  const functions = {
    buffer_load(name) {
      if (!files.has(name)) return -1;
      live.set(handles, files.get(name));
      return handles++;
    },
    buffer_exists: (buffer) => live.has(buffer),
    buffer_delete: (buffer) => demand(live.delete(buffer), `buffer ${buffer} does not exist`),
    buffer_get_size: (buffer) => region(buffer, 0, 0) && live.get(buffer).length,
    buffer_peek(buffer, offset, type) {
      const value = region(buffer, offset, type.size)[type.get](0, true);
      return type === TYPES.buffer_u32 ? BigInt(value) : value; // as an int64, it mixes with nothing until `real`
    },
    buffer_crc32(buffer, offset, size) {
      const view = region(buffer, offset, size);
      let register = -1;
      for (let i = 0; i < size; i++) {
        register ^= view.getUint8(i);
        for (let bit = 0; bit < 8; bit++) register = (register >>> 1) ^ (register & 1 ? 0xedb88320 : 0);
      }
      return CRC_CONVENTIONS[convention](register);
    },
    array_create(size, value) {
      demand(Number.isInteger(size) && size >= 0 && size <= 2 ** 21, `an array of ${size} can't come from a buffer`);
      return Object.seal(Array(size).fill(value));
    },
    array_length: (array) => demand(Array.isArray(array), 'not an array') ?? array.length,
    floor: (value) => Math.floor(number(value)),
    min: (a, b) => Math.min(number(a), number(b)),
    real: (value) => number(typeof value === 'bigint' ? Number(value) : value),
    string: (value) => String(number(value)),
  };
  const counted = Object.entries(functions).map(([name, call]) => [name, (...values) => {
    demand(values.length === call.length, `${name} takes ${call.length} arguments`);
    return call(...values);
  }]);

  // Strict mode refuses a variable without `var`, which GML would put on the calling instance.
  const globals = { ...TYPES, ...Object.fromEntries(counted) };
  runInNewContext(`'use strict';${source}`, globals);
  return { ...globals, liveBuffers: () => live.size };
}
