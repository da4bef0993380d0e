// A box is its least and its greatest corner.

const sidesOf = ([low, high]) => low.map((value, axis) => high[axis] - value);
const sizeOf = (box) => Math.max(...sidesOf(box));
const middleOf = ([low, high]) => low.map((value, axis) => (value + high[axis]) / 2);

function boundsOf(parts, ...boxes) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (const numbers of [...parts.map((part) => part.vertices), ...boxes.map((box) => box.flat())]) {
    for (let n = 0; n < numbers.length; n++) {
      low[n % 3] = Math.min(low[n % 3], numbers[n]);
      high[n % 3] = Math.max(high[n % 3], numbers[n]);
    }
  }
  return [low, high];
}

// Grows each side by a factor, and to at least some length.
function widened(box, factor, least = 0) {
  const halves = sidesOf(box).map((side) => Math.max(side * factor, least) / 2);
  return [-1, 1].map((way) => middleOf(box).map((value, axis) => value + way * halves[axis]));
}

function overlapOf(one, other) {
  return [Math.max, Math.min].map((pick, corner) => one[corner].map((value, axis) => pick(value, other[corner][axis])));
}
