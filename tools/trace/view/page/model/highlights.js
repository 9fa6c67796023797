// A highlight is a set of firings: `{kind, mask, count}`, with a 1 in `mask` for each of them.

import { for_each_input, for_each_output } from "viewer/model/firings.js";
import { none } from "viewer/model/run.js";

export function highlight_of(kind, mask) {
  return { kind, mask, count: mask.reduce((sum, bit) => sum + bit, 0) };
}

/** Whether a token goes from one lit firing to another. */
export function lights_token(run, lit, token) {
  const { maker, consumer } = run.tokens;
  return lit.mask[maker[token]] === 1 && lit.mask[consumer[token]] === 1;
}

/** Marks and counts the firings that tokens lead to. A chain may be as long as the run. */
function mark_reached(run, origin, mask, for_each_token, far_end) {
  const pending = [origin];
  let count = 0;
  const follow = (token) => {
    const firing = far_end[token];
    if (firing !== none && mask[firing] === 0) {
      mask[firing] = 1;
      count++;
      pending.push(firing);
    }
  };
  while (pending.length > 0) {
    for_each_token(run, pending.pop(), follow);
  }
  return count;
}

/** A firing, all that its inputs came from, and all that its outputs went into. */
export function lineage_of(run, firing) {
  const mask = new Uint8Array(run.firings.length);
  mask[firing] = 1;
  const ancestors = mark_reached(run, firing, mask, for_each_input, run.tokens.maker);
  const descendants = mark_reached(run, firing, mask, for_each_output, run.tokens.consumer);
  return { ...highlight_of("lineage", mask), ancestors, descendants };
}

export function critical_path_of(run) {
  const mask = new Uint8Array(run.firings.length);
  run.path.firing.forEach((firing) => (mask[firing] = 1));
  return highlight_of("path", mask);
}

export function firings_of_node(run, node) {
  const mask = new Uint8Array(run.firings.length);
  return highlight_of(
    "node",
    mask.map((_, firing) => run.firings.node[firing] === node),
  );
}
