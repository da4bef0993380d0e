// Which detent holds a control. Places and ranges are in the control's value units.

import { distance } from './math.mjs';

/**
 * @typedef {object} Detent
 * @property {number} index In the record's list. A periodic detent's is its angle over the step, through all turns.
 * @property {number[]} place
 * @property {number} capture
 * @property {number} release
 * @property {object} motor The record with its effort, frequency and damping.
 */

/** Lets a range include its ends, although Jolt rounds to float32. */
const ROUNDING = 1e-6;

/**
 * The detent that held the control, until that lets go, and then the nearest in reach.
 * @param {Detent | null} held
 * @returns {Detent | null}
 */
export function holdingDetent(record, range, value, held) {
  const away = (detent) => distance(value, detent.place) - ROUNDING;
  if (held && away(held) <= held.release) return held;
  const inReach = candidates(record, range, value).filter((detent) => away(detent) <= detent.capture);
  return inReach.sort((a, b) => away(a) - away(b))[0] ?? null;
}

function candidates({ detents = [], periodic_detents: periodic }, [low, high], [angle]) {
  if (!periodic) {
    return detents.map((motor, index) => {
      const place = motor.value === undefined ? [motor.x, motor.y] : [motor.value];
      return { index, place, capture: motor.capture_range, release: motor.release_range, motor };
    });
  }
  const step = 360 / periodic.count;
  const index = Math.round(angle / step) + 0; // never -0
  const place = index * step;
  if (place < low - ROUNDING || place > high + ROUNDING) return [];
  return [{ index, place: [place], capture: periodic.capture_angle, release: periodic.release_angle, motor: periodic }];
}
