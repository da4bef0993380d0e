import { AssetError } from './errors.mjs';

/** Jolt's memory has a fixed size, and running out of it aborts the whole module. So ask before taking much. */
export function requireMemory(Jolt, bytes, pointer) {
  const free = Jolt.JoltInterface.prototype.sGetFreeMemory();
  if (bytes <= free) return;
  const mebibytes = (count) => `${Math.ceil(count / 2 ** 20)} MiB`;
  throw new AssetError('out-of-memory', `it may need ${mebibytes(bytes)}, and Jolt has ${mebibytes(free)}`, pointer);
}

/** Owns objects in WebAssembly memory, which no garbage collector frees. */
export class Scope {
  #cleanups = [];

  /** @param Jolt The initialised `jolt-physics` module. */
  constructor(Jolt) {
    this.Jolt = Jolt;
  }

  /**
   * Calls `work` with a scope that closes when it returns or throws.
   * @template T
   * @param {(scope: Scope) => T} work
   * @returns {T}
   */
  static during(Jolt, work) {
    const scope = new Scope(Jolt);
    try {
      return work(scope);
    } finally {
      scope.close();
    }
  }

  /** Destroys an object on closing. */
  own(object) {
    this.defer(() => this.Jolt.destroy(object));
    return object;
  }

  /** Keeps a reference-counted object, such as a shape, alive until closing. */
  hold(object) {
    object.AddRef();
    this.defer(() => object.Release());
    return object;
  }

  /** @param {() => void} cleanup */
  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /** Cleans up, the newest first. It can be repeated. */
  close() {
    while (this.#cleanups.length) this.#cleanups.pop()();
  }

  vec3(vector) {
    return this.own(new this.Jolt.Vec3(...vector));
  }

  /** A point in the world, which Jolt may hold in double precision. */
  point(position) {
    return this.own(new this.Jolt.RVec3(...position));
  }

  quat(rotation) {
    return this.own(new this.Jolt.Quat(...rotation));
  }
}
