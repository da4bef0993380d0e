// Reads a list of base64 buffers with both sample readers, and prints {reader: [result]}.
// With `all`, the GML script runs once for each thing that buffer_crc32 may do.
import { readFileSync } from 'node:fs';

import { AssetError, decodeJcol } from '../../samples/javascript/loader/index.mjs';
import { HOLE } from '../../samples/javascript/loader/jcol.mjs';
import { CRC_CONVENTIONS, runScript } from './gamemaker.mjs';

const source = readFileSync(new URL('../../samples/gml/jcol.gml', import.meta.url), 'utf8');
const buffers = JSON.parse(readFileSync(0, 'utf8')).map((text) => Buffer.from(text, 'base64'));

function inJavaScript(bytes) {
  try {
    // At an odd offset in a larger allocation, as Node's file buffers can be.
    const { type, ...fields } = decodeJcol(Buffer.concat([Buffer.of(0), bytes]).subarray(1));
    const plain = (one) => (typeof one === 'number' ? one : Array.from(one, (item) => (item === HOLE ? null : item)));
    const entries = Object.entries(fields).map(([name, value]) => [name, plain(value)]);
    return { ok: true, kind: type, ...Object.fromEntries(entries) };
  } catch (error) {
    if (!(error instanceof AssetError)) throw error;
    return { ok: false, code: error.code, message: error.message };
  }
}

function inGml(convention) {
  const files = new Map(buffers.map((bytes, index) => [`${index}.jcol`, bytes]));
  const gml = runScript(source, files, convention);
  const results = [...files.keys()].map((name) => gml.jcol_load(name));
  if (gml.jcol_load('missing.jcol').code !== 'unreadable-file') throw new Error('a missing file was not reported');
  if (gml.liveBuffers()) throw new Error(`${gml.liveBuffers()} buffers were not deleted`);
  return results;
}

/** From the caller's own buffer, which has grown past the file, and which the script must leave alone. */
function inGrownBuffers() {
  const files = new Map(buffers.map((bytes, index) => [index, Buffer.concat([bytes, Buffer.alloc(5)])]));
  const gml = runScript(source, files, 'not inverted');
  const results = buffers.map((bytes, index) => gml.jcol_decode(gml.buffer_load(index), bytes.length));
  if (gml.liveBuffers() !== buffers.length) throw new Error("the caller's buffer was deleted");
  return results;
}

const results = { javascript: buffers.map(inJavaScript), gml: inGml('not inverted') };
if (process.argv[2] === 'all') {
  for (const convention of Object.keys(CRC_CONVENTIONS).slice(1)) results[`gml, ${convention}`] = inGml(convention);
  results['gml, grown'] = inGrownBuffers();
}
console.log(JSON.stringify(results));
