// What the panels say about devices.

import { fact_list, html } from "viewer/drawing/elements.js";
import {
  counted,
  spell_bytes,
  spell_count,
  spell_share,
  spell_time,
} from "viewer/drawing/spelling.js";
import { action_of, fold_commands, subject_of } from "viewer/model/commands.js";
import { none } from "viewer/model/run.js";

const most_listed = 12;

/** As in `× 3 · 1.20 MB · 412 µs`. Launches have no bytes. */
function spell_sum(count, bytes, time) {
  const size = bytes === undefined ? [] : [spell_bytes(bytes)];
  return [`× ${spell_count(count)}`, ...size, spell_time(time)].join(" · ");
}

function device_facts(device) {
  const spell = ({ count, bytes, seconds }) =>
    count > 0 ? spell_sum(count, bytes, Math.round(seconds * 1e9)) : "";
  return [
    html("h2", {}, `Device of rank ${device.rank}`),
    html("p", { class: "device-name" }, device.name),
    fact_list([
      ["Busy", `${spell_share(device.use.launches)} in launches and fills`],
      ["Launches", spell(device.launches)],
      ["Uploads", spell(device.uploads)],
      ["Downloads", spell(device.downloads)],
      ["Fills", spell(device.fills)],
    ]),
  ];
}

/** For the overview. */
export function device_sections(run) {
  return run.devices.flatMap(device_facts);
}

function sum_lines(run, { first, count, amount, time }) {
  const action = action_of(run, first);
  const node = run.nodes[run.commands.node[first]].name;
  return html(
    "div",
    { class: "commands" },
    html("p", {}, `${action} of ${subject_of(run, first)} `, html("small", {}, node)),
    html(
      "p",
      { class: "remark" },
      spell_sum(count, action === "launch" ? undefined : amount, time),
    ),
  );
}

function work_section(run, heading, test) {
  const sums = fold_commands(run, test);
  const lines = sums.slice(0, most_listed).map((sum) => sum_lines(run, sum));
  if (sums.length > most_listed) {
    const others = counted(sums.length - most_listed, "other");
    lines.push(html("p", { class: "remark" }, `and ${others}`));
  }
  return lines.length === 0 ? [] : [html("h2", {}, heading), ...lines];
}

/** For the inspector: the work of the selected firing's job, or of the age that was searched for. */
export function device_work_section(run, { selected, lit }) {
  const { job, age } = run.commands;
  if (selected !== none) {
    const is_its_own = (command) => job[command] === run.firings.job[selected];
    return work_section(run, "Device work at this age", is_its_own);
  }
  const wanted = lit?.age ?? none;
  return work_section(run, `Device work of age ${wanted}`, (command) => age[command] === wanted);
}
