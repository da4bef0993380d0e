// The moving part and the mount that each type of control stands for, in the control's own frame.

import { AssetError } from './errors.mjs';
import { DEGREE, X, Y, Z, clamp } from './math.mjs';
import { gimbal, pivot, slide } from './mounts.mjs';

/**
 * A value is a list here, of two numbers for a joystick and one for the rest.
 * @typedef {object} Layout
 * @property {object[]} shapes
 * @property {import('./mounts.mjs').Mount} mount Its coordinates are `offset + unit * value`.
 * @property {number} offset
 * @property {number} unit
 * @property {[number, number]} range Of the value. A joystick's is the unit disc.
 * @property {number[]} start The first value.
 */

const box = (size, position) => ({ type: 'box', size, position });
const cylinder = (radius, height, position) => ({ type: 'cylinder', radius, height, position });

/** @returns {Layout} */
export function layoutOf(record) {
  const { size, radius, height, travel } = record;
  switch (record.type) {
    case 'button':
      return sliding(record, [0, 0, -1], 0);
    case 'pull_handle':
      return sliding(record, Z, 0);
    case 'slider':
      return sliding(record, Y, -travel / 2);
    case 'lever':
    case 'switch':
      return turning(record, X, [box(size, [0, 0, size[2] / 2])]);
    case 'knob':
      return turning(record, Z, [cylinder(radius, height)]);
    case 'wheel':
      return rotary(record, [cylinder(radius, height)]);
    case 'crank': {
      const { handle_radius: thickness, handle_height: handleHeight } = record;
      const arm = box([radius, 2 * thickness, thickness], [radius / 2, 0, 0]);
      return rotary(record, [arm, cylinder(thickness, handleHeight, [radius, 0, handleHeight / 2])]);
    }
    case 'joystick': {
      const unit = record.max_angle * DEGREE;
      const shapes = [cylinder(radius, height, [0, 0, height / 2])];
      return { shapes, mount: gimbal(unit), offset: 0, unit, range: [-1, 1], start: record.initial_value };
    }
  }
}

function sliding({ size, travel, initial_value }, axis, offset) {
  const mount = slide(axis, offset, offset + travel);
  return { shapes: [box(size)], mount, offset, unit: travel, range: [0, 1], start: [initial_value] };
}

function turning(record, axis, shapes) {
  const [low, high] = anglesOf(record).map((angle) => angle * DEGREE);
  const start = [record.initial_value];
  return { shapes, mount: pivot(axis, low, high), offset: low, unit: high - low, range: [0, 1], start };
}

function rotary(record, shapes) {
  const range = anglesOf(record);
  const mount = pivot(Z, range[0] * DEGREE, range[1] * DEGREE);
  return { shapes, mount, offset: 0, unit: DEGREE, range, start: [clamp(record.initial_angle ?? 0, ...range)] };
}

function anglesOf({ min_angle: low, max_angle: high, pointer }) {
  if (low === undefined && high === undefined) return [-Infinity, Infinity];
  if (low < high) return [low, high];
  throw new AssetError('angle-order', `expected min_angle below max_angle, found ${low} and ${high}`, pointer);
}
