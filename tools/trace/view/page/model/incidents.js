// Questions about incidents. The page has only those in which something has gone amiss.

import { has_tag } from "viewer/model/firings.js";
import { none } from "viewer/model/run.js";

/** By the trace format's numbers: the kind, and the sort of mark that it gets. */
const kinds = [
  ["in_time"],
  ["late", "late"],
  ["no_credit", "dropped"],
  ["no_time", "dropped"],
  ["no_slot", "dropped"],
  ["expired", "dropped"],
  ["missed_slot", "missed"],
  ["skipped"],
  ["failed", "failed"],
  ["best"],
  ["best_late", "fallback"],
  ["best_untried", "fallback"],
];

export const sorts = ["late", "dropped", "missed", "failed", "fallback"];

export function kind_of(run, incident) {
  return kinds[run.incidents.kind[incident]][0];
}

export function sort_of(run, incident) {
  return kinds[run.incidents.kind[incident]][1];
}

/** That of the selected firing, or else the one that was searched for, if any. */
export function chosen_age(run, { selected, lit }) {
  if (selected !== none) {
    return has_tag(run, selected) ? run.firings.age[selected] : none;
  }
  return lit?.age ?? none;
}

export function incidents_of_age(run, wanted) {
  const found = [];
  const { age } = run.incidents;
  let incident = wanted === none ? none : age.indexOf(wanted);
  while (incident !== none) {
    found.push(incident);
    incident = age.indexOf(wanted, incident + 1);
  }
  return found;
}
