import { spell_time } from "viewer/drawing/spelling.js";
import { kind_of, sort_of } from "viewer/model/incidents.js";

const headings = {
  late: "Late",
  dropped: "Dropped",
  missed: "Missed slot",
  failed: "Failed",
  fallback: "Fallback",
};

// In the order of the kinds in analysis/misses.hpp.
const delays = [
  "in",
  "in the queue",
  "between ranks",
  "behind earlier ages at",
  "waiting for the best result of",
];

/** Such columns count from 1, with 0 for none. */
function name_from_one(run, node) {
  return node === 0 ? "" : ` "${run.nodes[node - 1].name}"`;
}

function spell_cause(run, incident) {
  const { node, start, end, expired_before } = run.incidents;
  const length = spell_time(end[incident] - start[incident]);
  const deadline = () => spell_time(run.nodes[node[incident]].deadline);
  const before = name_from_one(run, expired_before[incident]);
  const causes = {
    late: () => `It took ${length} from its capture, with a deadline of ${deadline()}.`,
    no_credit: () => "The window was full when it came.",
    no_time: () => "It could not have finished in time, so it was not begun.",
    no_slot: () => "An item came when this slot was over, or had one already.",
    expired: () => `Its firm deadline of ${deadline()} passed${before && ` before${before}`}.`,
    missed_slot: () => `No item came in its ${length}.`,
    failed: () => `Its hard deadline had passed, ${length} after its capture.`,
    best_late: () => `The best result was late. This one went on after ${length}.`,
    best_untried: () => "There was no time to try the best.",
  };
  return causes[kind_of(run, incident)]();
}

function spell_delay(run, incident) {
  const { delay, delay_node, delayed } = run.incidents;
  const place = delays[delay[incident] - 1];
  const name = name_from_one(run, delay_node[incident]);
  return place ? [`It spent ${spell_time(delayed[incident])} ${place}${name}.`] : [];
}

/** A heading, and then sentences that say why. */
export function describe_incident(run, incident) {
  const { node, age } = run.incidents;
  const name = run.nodes[node[incident]].name;
  const heading = `${headings[sort_of(run, incident)]}: age ${age[incident]} (${name})`;
  return [heading, spell_cause(run, incident), ...spell_delay(run, incident)];
}
