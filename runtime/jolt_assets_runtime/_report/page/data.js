// Reads the blocks that store.py wrote.

const byId = (id) => document.getElementById(id);

async function readBytes(block) {
  const text = atob(byId(`block-${block}`).textContent);
  const packed = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) packed[n] = text.charCodeAt(n);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function readWords(block) {
  const planes = await readBytes(block);
  const count = planes.length / 4;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < 4; plane++) {
    for (let n = 0; n < count; n++) bytes[4 * n + plane] = planes[plane * count + n];
  }
  return bytes.buffer;
}

const readFloats = async (block) => new Float32Array(await readWords(block));
const readJson = async (block) => JSON.parse(new TextDecoder().decode(await readBytes(block)));

async function readIndices(block) {
  const indices = new Int32Array(await readWords(block));
  for (let n = 1; n < indices.length; n++) indices[n] += indices[n - 1];
  return indices;
}

// A part is one piece of pieces.py, with its role and arrays of its own.
async function readParts(layers) {
  return (await Promise.all(layers.map(readLayer))).flat();
}

async function readLayer(layer) {
  const [vertices, ...lists] = await Promise.all([
    readFloats(layer.vertices),
    ...[layer.triangles, layer.edges, layer.dots].map(readIndices),
  ]);
  const widths = [3, 3, 2, 1];
  const starts = [0, 0, 0, 0];
  return layer.parts.map((part) => {
    const first = starts[0] / 3;
    const [own, ...indices] = [vertices, ...lists].map((array, n) =>
      array.subarray(starts[n], (starts[n] += part.counts[n] * widths[n])),
    );
    const [triangles, edges, dots] = indices.map((list) => list.map((index) => index - first));
    return { ...part, role: layer.role, vertices: own, triangles, edges, dots };
  });
}
