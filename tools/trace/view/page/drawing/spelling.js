import { has_tag, lane_of, outcome_of } from "viewer/model/firings.js";
import { none } from "viewer/model/run.js";

const time_units = ["ns", "µs", "ms", "s"];
const byte_units = ["B", "kB", "MB", "GB", "TB"];
const deepest_spelt = 16;

/** Three digits, or as many as it takes to show a difference of `step`. */
function spell_amount(amount, units, step) {
  const rounded = Math.max(Number(amount.toPrecision(3)), 1);
  const power = Math.min(Math.floor(Math.log10(rounded) / 3), units.length - 1);
  const last_digit = Math.floor(step ? Math.log10(step) : Math.log10(rounded) - 2);
  const decimals = Math.max(3 * power - Math.max(last_digit, 0), 0);
  return `${(amount / 1000 ** power).toFixed(decimals)} ${units[power]}`;
}

/** As in `412 ns`, `3.20 ms` or `75.0 s`. */
export function spell_time(nanoseconds, step) {
  return spell_amount(nanoseconds, time_units, step);
}

export function spell_bytes(bytes) {
  return spell_amount(bytes, byte_units);
}

export function spell_share(share) {
  return `${Math.round(share * 100)}%`;
}

export function spell_count(count) {
  return count.toLocaleString("en");
}

export function counted(count, noun) {
  return `${spell_count(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in `age 412 [3][17]`. For a firing without a tag, what it did instead. */
export function spell_tag(run, firing) {
  if (!has_tag(run, firing)) {
    return outcome_of(run, firing);
  }
  const { age, context, index } = run.firings;
  let path = "";
  let inner = firing;
  for (let depth = 0; depth < deepest_spelt && context[inner] !== none; depth++) {
    path = `[${index[inner]}]${path}`;
    inner = context[inner];
  }
  return `age ${age[firing]} ${context[inner] === none ? "" : "..."}${path}`.trim();
}

export function spell_place(run, firing) {
  const lane = lane_of(run, firing);
  return `rank ${lane.rank}, ${lane.name}`;
}
