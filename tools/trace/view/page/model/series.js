/** The place of the first of the sorted `values` that is over `bound`, or else their length. */
export function first_over(values, bound) {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] > bound) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/** Values at sorted times, with a tree that finds the largest of a range in logarithmic time. */
export class Series {
  #tree;

  constructor(times, values) {
    this.times = times;
    this.values = values;
    const { length } = values;
    this.#tree = new Uint32Array(2 * length);
    for (let point = 0; point < length; point++) {
      this.#tree[length + point] = point;
    }
    for (let branch = length - 1; branch > 0; branch--) {
      this.#tree[branch] = this.#larger(this.#tree[2 * branch], this.#tree[2 * branch + 1]);
    }
  }

  /** The point with the largest value from `first` to before `end`, which must be more. */
  peak(first, end) {
    let best = first;
    let low = first + this.values.length;
    let high = end + this.values.length;
    for (; low < high; low >>= 1, high >>= 1) {
      if (low & 1) {
        best = this.#larger(best, this.#tree[low++]);
      }
      if (high & 1) {
        best = this.#larger(best, this.#tree[--high]);
      }
    }
    return best;
  }

  #larger(one, other) {
    return this.values[other] > this.values[one] ? other : one;
  }
}
