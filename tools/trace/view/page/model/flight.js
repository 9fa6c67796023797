// A token is in flight from the end of its maker to the end of its consumer.

import { for_each_input } from "viewer/model/firings.js";
import { none } from "viewer/model/run.js";
import { Series } from "viewer/model/series.js";

const block_size = 256;

/** The number of tokens in flight after each moment at which it changes. */
export function count_in_flight(run) {
  const { firings, tokens } = run;
  // A change is twice its time, plus one for a birth, so that one native sort orders them all.
  const changes = new Float64Array(2 * tokens.length);
  let count = 0;
  tokens.maker.forEach((maker, token) => {
    if (maker !== none) {
      changes[count++] = 2 * firings.end[maker] + 1;
      changes[count++] = 2 * firings.end[tokens.consumer[token]];
    }
  });

  const times = changes.subarray(0, count).sort();
  const levels = new Int32Array(count);
  let level = 0;
  for (let change = 0; change < count; change++) {
    const time = Math.floor(times[change] / 2);
    level += times[change] > 2 * time ? 1 : -1;
    times[change] = time;
    levels[change] = level;
  }
  return new Series(times, levels);
}

/** Finds the firings that are running, or have a token on its way, without looking at them all. */
export class ActiveFirings {
  #run;
  #blocks = [];

  constructor(run) {
    this.#run = run;
    for (let first = 0; first < run.firings.length; first += block_size) {
      const end = Math.min(first + block_size, run.firings.length);
      const block = { first, end, from: Infinity, to: 0 };
      for (let firing = first; firing < end; firing++) {
        block.from = Math.min(block.from, this.#first_birth(firing));
        block.to = Math.max(block.to, run.firings.end[firing]);
      }
      this.#blocks.push(block);
    }
  }

  for_each_between(from, to, visit) {
    for (const block of this.#blocks.filter((each) => each.from <= to && each.to >= from)) {
      for (let firing = block.first; firing < block.end; firing++) {
        if (this.#run.firings.end[firing] >= from && this.#first_birth(firing) <= to) {
          visit(firing);
        }
      }
    }
  }

  #first_birth(firing) {
    const { firings, tokens } = this.#run;
    let first = firings.start[firing];
    for_each_input(this.#run, firing, (token) => {
      if (tokens.maker[token] !== none) {
        first = Math.min(first, firings.end[tokens.maker[token]]);
      }
    });
    return first;
  }
}
