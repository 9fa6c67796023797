// The run as a whole, shown while no firing is selected.

import { by_id, fact_list, html } from "viewer/drawing/elements.js";
import { colour_of_node } from "viewer/drawing/palette.js";
import { spell_bytes, spell_count, spell_share, spell_time } from "viewer/drawing/spelling.js";
import { firings_of_node } from "viewer/model/highlights.js";
import { timing_sections } from "viewer/panels/deadlines.js";
import { device_sections } from "viewer/panels/devices.js";
import { firing_link } from "viewer/panels/links.js";

export function show_overview(run, state) {
  state.watch(["colouring"], () => {
    const slowest = run.slowest.map((firing) =>
      firing_link(run, state, firing, spell_time(run.firings.duration[firing])),
    );
    by_id("overview").replaceChildren(
      ...timing_sections(run),
      ...section("Kernel time", node_lines(run, state)),
      ...device_sections(run),
      ...section("Critical path", path_split(run)),
      ...section("Run", [run_facts(run)]),
      ...section("Slowest firings", slowest),
    );
  });
}

function section(heading, content) {
  return content.length === 0 ? [] : [html("h2", {}, heading), ...content];
}

function node_lines(run, state) {
  const ids = [...run.nodes.keys()].filter((id) => !run.nodes[id].only_steers);
  ids.sort((one, other) => run.nodes[other].kernel - run.nodes[one].kernel);
  return ids.map((id) => {
    const { name, count, kernel } = run.nodes[id];
    const share = kernel / (run.nodes[ids[0]].kernel || 1);
    const hue = state.colouring === "node" ? colour_of_node(id) : "var(--faint)";
    const onclick = () => state.light(firings_of_node(run, id));
    return html(
      "button",
      { class: "link meter", style: `--share: ${100 * share}%; --hue: ${hue}`, onclick },
      html("span", {}, name, " ", html("small", {}, `× ${spell_count(count)}`)),
      html("data", {}, spell_time(kernel)),
    );
  });
}

function path_split(run) {
  const parts = Object.entries(run.path_split);
  const total = parts.reduce((sum, [, time]) => sum + time, 0);
  if (total === 0 || run.is_paced) {
    return [];
  }
  const bars = parts.map(([name, time]) => html("i", { class: name, style: `flex: ${time}` }));
  const names = parts.map(([name, time]) =>
    html("li", {}, html("i", { class: name }), `${name} ${spell_share(time / total)}`),
  );
  return [html("div", { class: "split" }, ...bars), html("ul", { class: "split-key" }, ...names)];
}

function run_facts(run) {
  const latencies = Object.entries(run.passages.length > 0 ? run.latency : {});
  const sent = run.transfers.bytes.reduce((sum, bytes) => sum + bytes, 0);
  const memory = Math.max(...run.ranks.map((rank) => rank.peak_memory));
  return fact_list([
    ["Workers busy", spell_share(run.use)],
    ...latencies.map(([name, time]) => [`Latency, ${name}`, spell_time(time)]),
    ["Sent between ranks", sent > 0 ? spell_bytes(sent) : ""],
    ["Peak memory of a rank", memory > 0 ? spell_bytes(memory) : ""],
  ]);
}
