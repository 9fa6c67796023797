import { none } from "viewer/model/run.js";
import { first_over } from "viewer/model/series.js";

/** Slices of time that do not overlap, each of which belongs to an item, such as a firing. */
export class Track {
  #starts;
  #ends;
  #items;
  /** The length of all slices before each one. */
  #filled;

  /** Takes three arrays, in any order of time. Of two slices that overlap, the later is cut. */
  constructor({ starts, ends, items }) {
    const order = new Uint32Array(ends.length).map((_, slice) => slice);
    if (ends.some((end, slice) => slice > 0 && end < ends[slice - 1])) {
      order.sort((one, other) => ends[one] - ends[other]);
    }
    this.#starts = new Float64Array(order.length);
    this.#ends = new Float64Array(order.length);
    this.#items = order.map((given) => items[given]);
    this.#filled = new Float64Array(order.length + 1);
    let free = 0;
    order.forEach((given, slice) => {
      this.#starts[slice] = Math.max(starts[given], free);
      this.#ends[slice] = free = ends[given];
      this.#filled[slice + 1] = this.#filled[slice] + free - this.#starts[slice];
    });
  }

  get length() {
    return this.#items.length;
  }

  /** The slices whose items have a 1 in `mask`. */
  masked(mask) {
    const is_kept = (_, slice) => mask[this.#items[slice]] === 1;
    return new Track({
      starts: this.#starts.filter(is_kept),
      ends: this.#ends.filter(is_kept),
      items: this.#items.filter(is_kept),
    });
  }

  /** The item nearest to `time`, unless that is further off than `reach`. */
  item_near(time, reach) {
    const after = first_over(this.#ends, time);
    const ahead = after < this.length ? this.#starts[after] - time : Infinity;
    const behind = after > 0 ? time - this.#ends[after - 1] : Infinity;
    return Math.min(ahead, behind) > reach
      ? none
      : this.#items[ahead <= behind ? after : after - 1];
  }

  /**
   * Calls `draw(item, left, right, fill)` at most twice for each pixel, however many slices there
   * are. Those that share a pixel become one bar, which is filled as far as they fill that pixel.
   */
  for_each_bar(scale, draw) {
    let slice = first_over(this.#ends, scale.from - 1);
    while (slice < this.length && this.#starts[slice] <= scale.to) {
      const left = scale.x_of(this.#starts[slice]);
      if (this.#length_of(slice) >= scale.per_pixel) {
        draw(this.#items[slice], left, scale.x_of(this.#ends[slice]), 1);
        slice++;
        continue;
      }
      const pixel = Math.floor(left);
      let end = Math.max(first_over(this.#starts, scale.time_at(pixel + 1)), slice + 1);
      if (this.#length_of(end - 1) >= scale.per_pixel) {
        end--;
      }
      const filled = this.#filled[end] - this.#filled[slice];
      const fill = Math.min(filled / scale.per_pixel, 1);
      draw(this.#items[this.#typical(slice, end, filled)], pixel, pixel + 1, fill);
      slice = end;
    }
  }

  #length_of(slice) {
    return this.#ends[slice] - this.#starts[slice];
  }

  /** The slice in the middle of the filled time: the longer one is, the likelier it is chosen. */
  #typical(first, end, filled) {
    return Math.min(first_over(this.#filled, this.#filled[first] + filled / 2), end) - 1;
  }
}
