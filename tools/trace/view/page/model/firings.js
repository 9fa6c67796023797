// Questions about one firing.

import { note_kinds, outcomes } from "viewer/model/run.js";

const untagged = ["opened", "finished", "ran out"];

export function outcome_of(run, firing) {
  return outcomes[run.firings.outcome[firing]];
}

/** Whether it is one of a node's instructions, and not its opening, finishing or running out. */
export function has_tag(run, firing) {
  return !untagged.includes(outcome_of(run, firing));
}

export function node_of(run, firing) {
  return run.nodes[run.firings.node[firing]];
}

export function lane_of(run, firing) {
  return run.lanes[run.firings.lane[firing]];
}

export function notes_of(run, firing) {
  const { firings, notes } = run;
  const found = [];
  for (let note = firings.first_note[firing]; note < firings.first_note[firing + 1]; note++) {
    found.push({
      kind: note_kinds[notes.kind[note]],
      start: notes.start[note],
      end: notes.end[note],
      text: run.texts[notes.text[note]],
    });
  }
  return found;
}

/** Empty if it has none. */
export function label_of(run, firing) {
  return noted_text(run, firing, "label") || noted_text(run, firing, "recovery");
}

export function noted_text(run, firing, kind) {
  return notes_of(run, firing).find((note) => note.kind === kind)?.text ?? "";
}

export function for_each_input(run, firing, visit) {
  const { first_input } = run.firings;
  for (let token = first_input[firing]; token < first_input[firing + 1]; token++) {
    visit(token);
  }
}

export function for_each_output(run, firing, visit) {
  const { first_output } = run.firings;
  for (let place = first_output[firing]; place < first_output[firing + 1]; place++) {
    visit(run.outputs[place]);
  }
}
