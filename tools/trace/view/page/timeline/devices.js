// Devices on the timeline. Each has a heading, and a row for each of its queues.

import { colour_of_age, colour_of_node, command_inks } from "viewer/drawing/palette.js";
import { counted, spell_bytes, spell_share, spell_time } from "viewer/drawing/spelling.js";
import { action_of, device_of, queue_of, subject_of } from "viewer/model/commands.js";
import { Track } from "viewer/model/track.js";
import { draw_texts, for_each_box, narrowest_with_text } from "viewer/timeline/bars.js";

/** The share of a copy's bar that has the colour of its age or node. */
const foot = 0.2;

function queue_track(run, device, queue) {
  const { start, duration } = run.commands;
  const items = new Uint32Array(run.commands.length)
    .map((_, command) => command)
    .filter((command) => device_of(run, command) === device && queue_of(run, command) === queue);
  return new Track({
    starts: Float64Array.from(items, (command) => start[command]),
    ends: Float64Array.from(items, (command) => start[command] + duration[command]),
    items,
  });
}

function rows_of_device(run, device) {
  const queue_rows = Object.entries(device.use).map(([queue, use]) => ({
    kind: queue === "launches" ? "launches" : "copies",
    queue,
    name: queue,
    detail: spell_share(use),
    track: queue_track(run, device, queue),
  }));
  return [{ kind: "device", name: device.name }, ...queue_rows];
}

export function device_rows(run, rank) {
  const devices = run.devices.filter((device) => device.rank === rank);
  return devices.flatMap((device) => rows_of_device(run, device));
}

export function draw_commands({ run, pen, scale, colouring }, row, track, is_lit) {
  const { age, node } = run.commands;
  for_each_box(scale, row, track, is_lit, (command, bar) => {
    const hue = colouring === "age" ? colour_of_age(age[command]) : colour_of_node(node[command]);
    pen.fillStyle = command_inks[action_of(run, command)] ?? hue;
    pen.fillRect(bar.left, bar.top, bar.width, bar.height);
    if (row.kind === "copies") {
      pen.fillStyle = hue;
      pen.fillRect(bar.left, bar.top + bar.height * (1 - foot), bar.width, bar.height * foot);
    }
    if (bar.width >= narrowest_with_text && bar.height >= 12) {
      draw_texts(pen, [subject_of(run, command), `age ${age[command]}`], bar);
    }
  });
}

export function describe_command(run, command) {
  const { node, age, amount, duration } = run.commands;
  const action = action_of(run, command);
  const size =
    action === "launch" ? counted(amount[command], "work-item") : spell_bytes(amount[command]);
  const device = device_of(run, command);
  return [
    `${action} of ${subject_of(run, command)}`,
    `${size} · ${spell_time(duration[command])}`,
    `${run.nodes[node[command]].name} · age ${age[command]}`,
    `rank ${device.rank}, ${device.name}`,
  ];
}
