// Incidents on the timeline. Those of one node and sort have a row, and each stands where it ended.

import { incident_inks, ink } from "viewer/drawing/palette.js";
import { spell_count } from "viewer/drawing/spelling.js";
import { incidents_of_age, sort_of, sorts } from "viewer/model/incidents.js";
import { Track } from "viewer/model/track.js";
import { band_of } from "viewer/timeline/bars.js";

const mark_width = 3;

function row_of(run, node, sort, items) {
  const { start, end } = run.incidents;
  const ends = items.map((incident) => end[incident]);
  // Ages overlap, which slices must not, but slots never do.
  const starts = sort === "missed" ? items.map((incident) => start[incident]) : ends;
  return {
    kind: "incidents",
    node,
    sort,
    name: `${run.nodes[node].caption}: ${sort}`,
    detail: spell_count(items.length),
    track: new Track({ starts, ends, items }),
  };
}

export function incident_rows(run) {
  const lists = run.nodes.map(() => Object.fromEntries(sorts.map((sort) => [sort, []])));
  run.incidents.node.forEach((node, incident) =>
    lists[node][sort_of(run, incident)].push(incident),
  );
  return lists.flatMap((by_sort, node) =>
    Object.entries(by_sort)
      .filter(([, items]) => items.length > 0)
      .map(([sort, items]) => row_of(run, node, sort, items)),
  );
}

export function draw_marks({ pen, scale }, row) {
  const { top, height } = band_of(row, scale);
  pen.fillStyle = incident_inks[row.sort];
  row.track.for_each_bar(scale, (_, true_left, true_right) => {
    const left = Math.max(true_left, 0) - 1;
    const width = Math.min(true_right, scale.width + 2) - left - 2;
    pen.fillRect(left, top, Math.max(width, mark_width), height);
  });
}

/** Lights the marks of one age, each with a line back to where it began. */
export function draw_marks_of_age({ run, pen, scale }, rows, age) {
  const { node, start, end } = run.incidents;
  const x_of = (time) => Math.min(Math.max(scale.x_of(time), -8), scale.width + 8);
  for (const incident of incidents_of_age(run, age)) {
    const sort = sort_of(run, incident);
    const row = rows.find((each) => each.node === node[incident] && each.sort === sort);
    const { top, height } = band_of(row, scale);
    const [left, right] = [x_of(start[incident]), x_of(end[incident])];
    pen.fillStyle = ink.bright;
    pen.fillRect(right - 3, top - 1, mark_width + 4, height + 2);
    pen.fillStyle = incident_inks[sort];
    pen.fillRect(left, top + height / 2 - 1, right - left, 2);
    pen.fillRect(right - 2, top, mark_width + 2, height);
  }
}
