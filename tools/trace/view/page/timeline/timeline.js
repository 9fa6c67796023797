import { describe_incident } from "viewer/drawing/incident_words.js";
import { ink } from "viewer/drawing/palette.js";
import { spell_place, spell_tag, spell_time } from "viewer/drawing/spelling.js";
import { firing_of_command, lit_commands } from "viewer/model/commands.js";
import { label_of, node_of } from "viewer/model/firings.js";
import { chosen_age } from "viewer/model/incidents.js";
import { none } from "viewer/model/run.js";
import { highlight_arrows, transfer_arrows } from "viewer/timeline/arrows.js";
import { band_of, draw_bars, draw_dispatch } from "viewer/timeline/bars.js";
import { describe_command, draw_commands } from "viewer/timeline/devices.js";
import { draw_marks, draw_marks_of_age } from "viewer/timeline/marks.js";
import { lay_out_rows } from "viewer/timeline/rows.js";
import { draw_grid, show_strip } from "viewer/timeline/strip.js";

/** How far from a bar, in pixels, the pointer still means it. */
const reach = 4;

// In the order of the trace format's numbers.
const shortages = [
  "The window holds as many ages as it may.",
  "The window holds as many bytes as it may.",
  "Every rank has all the work that it can use.",
  "The stream's readers are behind.",
];

const describers = {
  credit: describe_credit_wait,
  incidents: describe_incident,
  launches: describe_command,
  copies: describe_command,
};

export function show_timeline(run, state) {
  const rows = lay_out_rows(run);
  const transfers = transfer_arrows(run);
  let overlay = null;

  show_strip("timeline", state, {
    members: ["lit", "selected", "colouring"],
    draw(pen, scale) {
      if (overlay?.lit !== state.lit) {
        overlay = state.lit && overlay_of(run, rows, state.lit);
      }
      const scene = { run, pen, scale, colouring: state.colouring };
      draw_rows(scene, rows, overlay);
      draw_links(
        scene,
        rows,
        overlay?.arrows ?? transfers,
        overlay ? ink.bright : `${ink.bright}b0`,
      );
      outline_firing(scene, rows, state.selected);
      draw_marks_of_age(scene, rows, chosen_age(run, state));
    },
    click(point, scale) {
      const { row, item } = item_at(rows, point, scale);
      if (item === none || row.kind === "credit") {
        state.light(null);
      } else if (row.kind === "incidents") {
        state.light_age(run.incidents.age[item]);
      } else if (row.queue) {
        choose_command(run, state, item);
      } else {
        state.select(item);
      }
    },
    describe(point, scale) {
      const { row, item } = item_at(rows, point, scale);
      const describe = describers[row?.kind] ?? describe_firing;
      return item === none ? null : describe(run, item);
    },
  });
}

/** A run that was killed lacks the firings that were still waiting for their devices. */
function choose_command(run, state, command) {
  const firing = firing_of_command(run, command);
  if (firing === none) {
    state.light_age(run.commands.age[command]);
  } else {
    state.select(firing);
  }
}

/** What a highlight draws over the dimmed rows. It is made once, so that panning stays quick. */
function overlay_of(run, rows, lit) {
  const of_firings = rows.filter((row) => row.kind === "lane" || row.kind === "waits");
  const tracks = new Map(of_firings.map((row) => [row, row.track.masked(lit.mask)]));
  const commands = lit_commands(run, lit);
  for (const row of rows.filter((each) => each.queue)) {
    tracks.set(row, row.track.masked(commands));
  }
  return { lit, tracks, arrows: highlight_arrows(run, lit) };
}

function draw_track(scene, row, track, is_lit) {
  const draw = row.queue ? draw_commands : draw_bars;
  draw(scene, row, track, is_lit);
}

function draw_rows(scene, rows, overlay) {
  const { pen, scale } = scene;
  const with_tracks = rows.filter((row) => row.track);
  pen.fillStyle = ink.lane;
  for (const { top, height } of with_tracks.map((row) => band_of(row, scale))) {
    pen.fillRect(0, top, scale.width, height);
  }
  draw_grid(pen, scale);
  rows.filter((row) => row.kind === "lane").forEach((row) => draw_dispatch(scene, row));
  for (const row of with_tracks) {
    if (row.kind === "incidents") {
      draw_marks(scene, row);
    } else {
      draw_track(scene, row, row.track, false);
    }
  }
  if (overlay) {
    pen.fillStyle = `${ink.panel}b4`;
    pen.fillRect(0, 0, scale.width, scale.height);
    overlay.tracks.forEach((track, row) => draw_track(scene, row, track, true));
  }
}

function lane_bands(rows, scale) {
  return rows.filter((row) => row.kind === "lane").map((row) => band_of(row, scale));
}

function draw_links({ pen, scale }, rows, arrows, colour) {
  const bands = lane_bands(rows, scale);
  const y_of = (lane, other) =>
    bands[lane].top + bands[lane].height * (0.5 + 0.35 * Math.sign(other - lane));
  arrows.draw(pen, scale, y_of, colour);
}

function outline_firing({ run, pen, scale }, rows, firing) {
  if (firing !== none) {
    const { top, height } = lane_bands(rows, scale)[run.firings.lane[firing]];
    const left = Math.max(scale.x_of(run.firings.start[firing]), -4);
    const right = Math.min(scale.x_of(run.firings.end[firing]), scale.width + 4);
    pen.strokeStyle = ink.bright;
    pen.lineWidth = 2;
    pen.strokeRect(left - 1, top - 1, Math.max(right - left, 2) + 2, height + 2);
  }
}

function item_at(rows, { x, y }, scale) {
  const row = rows.find((each) => y / scale.height < each.bottom);
  return { row, item: row?.track?.item_near(scale.time_at(x), reach * scale.per_pixel) ?? none };
}

function describe_firing(run, firing) {
  const timing = `${spell_tag(run, firing)} · ${spell_time(run.firings.duration[firing])}`;
  return [node_of(run, firing).name, timing, label_of(run, firing), spell_place(run, firing)];
}

function describe_credit_wait(run, wait) {
  const { age, start, end, shortage } = run.credit_waits;
  const length = spell_time(end[wait] - start[wait]);
  return [`Age ${age[wait]} waited ${length} for a credit`, shortages[shortage[wait]]];
}
