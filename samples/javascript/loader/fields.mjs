// Small readers that turn JSON into checked values. Jolt checks almost nothing: a missing number would reach it as NaN.

import { AssetError } from './errors.mjs';
import { length, normalize } from './math.mjs';

/**
 * @callback Reader
 * @param {unknown} value
 * @param {string} pointer Where the value is, for errors.
 * @param {import('./errors.mjs').Omission[]} notLoaded Collects the fields that no reader knows.
 */

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isFloat32 = (value) => typeof value === 'number' && Number.isFinite(Math.fround(value));
const isVector = (value, size) => Array.isArray(value) && value.length === size && value.every(isFloat32);

/** @returns {Reader} One that passes on any value that meets a test. */
export function expecting(expected, test, code = 'bad-value') {
  return (value, pointer) => {
    if (test(value)) return value;
    const found = value === undefined ? 'nothing' : JSON.stringify(value).slice(0, 60);
    throw new AssetError(value === undefined ? 'missing-field' : code, `expected ${expected}, found ${found}`, pointer);
  };
}

/** @returns {Reader} One that converts what another reads. */
export function converted(read, convert) {
  return (value, pointer, notLoaded) => convert(read(value, pointer, notLoaded));
}

/** @returns {Reader} One for a field that may be left out. The fallback is read as if the document held it. */
export function optional(read, fallback = undefined) {
  return (value, pointer, notLoaded) => {
    const given = value === undefined ? fallback : value;
    return given === undefined ? undefined : read(given, pointer, notLoaded);
  };
}

export const flag = expecting('true or false', (value) => typeof value === 'boolean');
export const text = expecting('a string', (value) => typeof value === 'string');
export const number = expecting('a finite number', isFloat32);
export const positive = expecting('a number above 0', (value) => isFloat32(value) && Math.fround(value) > 0);
export const nonNegative = expecting('a number of 0 or more', (value) => isFloat32(value) && value >= 0);
export const between = (low, high) =>
  expecting(`a number from ${low} to ${high}`, (value) => isFloat32(value) && low <= value && value <= high);
export const whole = (low, high) =>
  expecting(`a whole number from ${low} to ${high}`, (n) => Number.isInteger(n) && low <= n && n <= high);
export const oneOf = (choices, code) => expecting(choices.join(' or '), (value) => choices.includes(value), code);

export const vector = (size) => expecting(`${size} finite numbers`, (value) => isVector(value, size));
export const extents = (size) =>
  expecting(`${size} numbers above 0`, (value) => isVector(value, size) && Math.min(...value) > 0);
/** A direction or a quaternion, scaled to length 1. Jolt would take any other length, and go wrong. */
export const unitVector = (size) =>
  converted(expecting(`${size} numbers, not all 0`, (value) => isVector(value, size) && length(value) > 0), normalize);
export const range = (low = -Infinity, high = Infinity, inside = undefined) =>
  expecting(
    `[min, max] with ${[low, 'min', inside, 'max', high].filter((part) => part !== undefined).join(' <= ')}`,
    (value) => isVector(value, 2) && isAscending([low, value[0], inside ?? value[0], value[1], high]),
  );
const isAscending = (values) => values.every((value, i) => i === 0 || values[i - 1] <= value);

const anyList = expecting('a list', Array.isArray);
export const anyObject = expecting('an object', isObject);

/** @returns {Reader} */
export function list(read) {
  return (value, pointer, notLoaded) =>
    anyList(value, pointer).map((item, index) => read(item, `${pointer}/${index}`, notLoaded));
}

/**
 * @param {Record<string, Reader>} fields
 * @returns {Reader} One that makes a new object of these fields, with its `pointer`.
 */
export function object(fields) {
  return (value, pointer, notLoaded) => {
    anyObject(value, pointer);
    const result = { pointer };
    for (const [name, read] of Object.entries(fields)) {
      result[name] = read(value[name], `${pointer}/${name}`, notLoaded);
    }
    for (const name of Object.keys(value).filter((name) => !Object.hasOwn(fields, name))) {
      const escaped = name.replaceAll('~', '~0').replaceAll('/', '~1');
      notLoaded.push({ pointer: `${pointer}/${escaped}`, reason: 'the loader does not use this field' });
    }
    return result;
  };
}

/**
 * @param {Record<string, Reader>} common
 * @param {Record<string, Record<string, Reader> | ((value: object) => Record<string, Reader>)>} types Further fields.
 * @returns {Reader} One for an object whose `type` says which fields it has.
 */
export function typed(common, types, defaultType = undefined) {
  const known = oneOf(Object.keys(types), 'unknown-type');
  const type = defaultType ? optional(known, defaultType) : known;
  return (value, pointer, notLoaded) => {
    const own = types[type(anyObject(value, pointer).type, `${pointer}/type`)];
    return object({ type, ...common, ...(typeof own === 'function' ? own(value) : own) })(value, pointer, notLoaded);
  };
}
