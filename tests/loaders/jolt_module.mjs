// The npm package that tests/jolt installs, for the sample loader, which is handed its Jolt.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const require = createRequire(new URL('../jolt/', import.meta.url));

export async function initJolt(build = 'wasm-compat') {
  const { default: init } = await import(pathToFileURL(require.resolve(`jolt-physics/${build}`)));
  return init();
}
