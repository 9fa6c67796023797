// A row is `{kind, name, top, bottom}`, measured in shares of the timeline's height. All but the
// heading of a rank or a device have a `track`. Its items are credit waits or incidents in a row of
// those, commands in a row that has a `queue`, and else firings.

import { by_id, html } from "viewer/drawing/elements.js";
import { spell_share } from "viewer/drawing/spelling.js";
import { notes_of } from "viewer/model/firings.js";
import { Track } from "viewer/model/track.js";
import { device_rows } from "viewer/timeline/devices.js";
import { incident_rows } from "viewer/timeline/marks.js";

/** In pixels, where there is room. All shrink alike, so among many lanes a heading needs more. */
function row_heights(run) {
  return {
    rank: Math.min(24 + 3 * run.lanes.length, 76),
    // Threads that feed devices mostly wait, so they give up some room.
    lane: run.devices.length > 0 ? 48 : 76,
    waits: 20,
    device: 26,
    launches: 60,
    copies: 32,
    credit: 22,
    incidents: 32,
  };
}

function no_slices() {
  return { starts: [], ends: [], items: [] };
}

function add_slice(slices, start, end, item) {
  slices.starts.push(start);
  slices.ends.push(end);
  slices.items.push(item);
}

/** The interpreter's time after each firing. */
function dispatch_track(run, lane) {
  const { end, dispatch } = run.firings;
  const slices = no_slices();
  for (let firing = lane.first; firing < lane.end; firing++) {
    if (dispatch[firing] > 0) {
      add_slice(slices, end[firing], end[firing] + dispatch[firing], firing);
    }
  }
  return new Track(slices);
}

/** A firing that waits leaves its thread to others, so its waits go into a row of their own. */
function rows_of_lane(run, lane) {
  const [held, waited] = [no_slices(), no_slices()];
  for (let firing = lane.first; firing < lane.end; firing++) {
    let start = run.firings.start[firing];
    for (const note of notes_of(run, firing)) {
      if (note.kind === "wait" && note.start >= start) {
        add_slice(held, start, note.start, firing);
        add_slice(waited, note.start, note.end, firing);
        start = note.end;
      }
    }
    add_slice(held, start, run.firings.end[firing], firing);
  }
  const detail = spell_share(lane.use);
  const rows = [
    {
      kind: "lane",
      name: lane.name,
      detail,
      track: new Track(held),
      dispatch: dispatch_track(run, lane),
    },
  ];
  if (waited.items.length > 0) {
    rows.push({ kind: "waits", name: "kernels waiting", track: new Track(waited) });
  }
  return rows;
}

function credit_rows(run) {
  const { head, start, end } = run.credit_waits;
  const by_head = run.nodes.map(no_slices);
  head.forEach((node, wait) => add_slice(by_head[node], start[wait], end[wait], wait));
  return by_head
    .map((slices, node) => ({
      kind: "credit",
      name: `${run.nodes[node].caption}: no credit`,
      track: new Track(slices),
    }))
    .filter((row) => row.track.length > 0);
}

function draw_name(row) {
  const style = `top: ${100 * row.top}%; height: ${100 * (row.bottom - row.top)}%`;
  const texts = [html("span", {}, row.name), html("small", {}, row.detail ?? "")];
  return html("div", { class: row.kind, style }, ...texts);
}

/** Makes the rows, and writes their names beside the timeline. */
export function lay_out_rows(run) {
  const rows = run.ranks.flatMap(({ host }, rank) => [
    { kind: "rank", name: `rank ${rank}`, detail: host },
    ...run.lanes.filter((lane) => lane.rank === rank).flatMap((lane) => rows_of_lane(run, lane)),
    ...device_rows(run, rank),
  ]);
  rows.push(...credit_rows(run), ...incident_rows(run));

  const heights = row_heights(run);
  const height = rows.reduce((sum, row) => sum + heights[row.kind], 0);
  let top = 0;
  for (const row of rows) {
    row.top = top;
    row.bottom = top += heights[row.kind] / height;
  }
  by_id("time-grid").style.setProperty("--rows", `${height}px`);
  by_id("row-names").append(...rows.map(draw_name));
  return rows;
}
