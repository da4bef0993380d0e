/** An asset can't be loaded. */
export class AssetError extends Error {
  /**
   * @param {string} code A stable name for the cause, such as "jcol-checksum".
   * @param {string} reason
   * @param {string} [pointer] The place in the document, as a JSON Pointer.
   * @param {ErrorOptions} [options]
   */
  constructor(code, reason, pointer = '', options = undefined) {
    super(pointer ? `${pointer}: ${reason}` : reason, options);
    this.name = 'AssetError';
    this.code = code;
    this.pointer = pointer;
  }
}

/**
 * Something in a document that has no effect in Jolt.
 * @typedef {{pointer: string, reason: string}} Omission
 */
