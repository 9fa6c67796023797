// All about the selected firing, and what became of its age.

import { by_id, fact_list, html } from "viewer/drawing/elements.js";
import {
  counted,
  spell_bytes,
  spell_place,
  spell_tag,
  spell_time,
} from "viewer/drawing/spelling.js";
import {
  for_each_input,
  for_each_output,
  has_tag,
  node_of,
  noted_text,
  notes_of,
  outcome_of,
} from "viewer/model/firings.js";
import { chosen_age } from "viewer/model/incidents.js";
import { gaps, none, transfer_kinds } from "viewer/model/run.js";
import { incident_section } from "viewer/panels/deadlines.js";
import { device_work_section } from "viewer/panels/devices.js";
import { firing_link } from "viewer/panels/links.js";

const most_listed = 8;

export function show_inspector(run, state) {
  state.watch(["selected", "lit", "colouring"], () => {
    const firing = state.selected;
    const of_age = [
      ...incident_section(run, chosen_age(run, state)),
      ...device_work_section(run, state),
    ];
    const content = firing === none ? of_age : inspect(run, state, firing, of_age);
    const close = html("button", { class: "close", onclick: () => state.light(null) }, "Close");
    by_id("overview").hidden = content.length > 0;
    by_id("inspector").replaceChildren(...(content.length > 0 ? [close, ...content] : []));
  });
}

function inspect(run, state, firing, of_age) {
  const { maker, consumer } = run.tokens;
  return [
    html("h2", {}, "Firing"),
    html("h3", {}, node_of(run, firing).name),
    html("p", { class: "tag" }, spell_tag(run, firing)),
    fact_list([...facts_of(run, firing), ...noted_facts(run, firing)]),
    ...of_age,
    ...lineage_section(run, state),
    ...token_section(run, state, "Inputs from", for_each_input, maker),
    ...token_section(run, state, "Outputs to", for_each_output, consumer),
  ];
}

function facts_of(run, firing) {
  const { start, duration, queued, dispatch } = run.firings;
  const outcome = outcome_of(run, firing);
  return [
    ["Label", noted_text(run, firing, "label")],
    ["Recovered from", noted_text(run, firing, "recovery")],
    ["Outcome", outcome !== "returned" && has_tag(run, firing) ? outcome : ""],
    ["Fired on", spell_place(run, firing)],
    ["Started at", spell_time(start[firing], Math.max(duration[firing] / 10, 1))],
    ["Fireable for", spell_time(queued[firing])],
    ["Dispatch after it", dispatch[firing] > 0 ? spell_time(dispatch[firing]) : ""],
    ["Took", spell_time(duration[firing])],
  ];
}

/** The time in spans of each name, and in each other kind of note. */
function noted_facts(run, firing) {
  const totals = new Map();
  const is_timed = ({ kind }) => kind !== "label" && kind !== "recovery";
  for (const note of notes_of(run, firing).filter(is_timed)) {
    const name = note.kind === "span" ? note.text : note.kind;
    totals.set(name, (totals.get(name) ?? 0) + note.end - note.start);
  }
  return [...totals].slice(0, most_listed).map(([name, time]) => [`↳ ${name}`, spell_time(time)]);
}

function lineage_section(run, state) {
  const { kind, ancestors, descendants } = state.lit;
  const content =
    kind === "lineage"
      ? `${counted(ancestors, "ancestor")}, ${counted(descendants, "descendant")}`
      : html("button", { onclick: () => state.select(state.selected) }, "Light its lineage");
  return [html("h2", {}, "Lineage"), html("p", { id: "lineage" }, content)];
}

function token_section(run, state, heading, for_each_token, far_end) {
  const tokens = [];
  for_each_token(run, state.selected, (token) => tokens.push(token));
  const lines = tokens.slice(0, most_listed).flatMap((token) => {
    const link =
      far_end[token] === none
        ? html("p", { class: "remark" }, spell_unmade(run, token))
        : firing_link(run, state, far_end[token], spell_content(run.tokens.content[token]));
    return [link, transfer_remark(run, run.tokens.transfer[token])];
  });
  if (tokens.length > most_listed) {
    lines.push(
      html("p", { class: "remark" }, `and ${counted(tokens.length - most_listed, "other")}`),
    );
  }
  return tokens.length === 0 ? [] : [html("h2", {}, heading), html("div", {}, ...lines)];
}

/** No firing makes the gap for an item that a live stream has dropped, or for a missed slot. */
function spell_unmade(run, token) {
  const is_absent = gaps[run.tokens.content[token]] === "absent";
  return is_absent ? "nothing: the item is absent" : "a firing that is not in this trace";
}

function spell_content(content) {
  return gaps[content] ?? spell_bytes(content - gaps.length);
}

function transfer_remark(run, transfer) {
  if (transfer === none) {
    return null;
  }
  const { kind, from, to, left, arrived } = run.transfers;
  const verb = { tokens: "sent", loan: "lent", repayment: "repaid" }[
    transfer_kinds[kind[transfer]]
  ];
  const time = spell_time(arrived[transfer] - left[transfer]);
  const text = `${verb} from rank ${from[transfer]} to ${to[transfer]} in ${time}`;
  return html("p", { class: "remark" }, text);
}
