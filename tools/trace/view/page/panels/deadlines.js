// What the panels say about live streams, deadlines and shares.

import { fact_list, html } from "viewer/drawing/elements.js";
import { describe_incident } from "viewer/drawing/incident_words.js";
import { incident_inks } from "viewer/drawing/palette.js";
import { counted, spell_count, spell_share, spell_time } from "viewer/drawing/spelling.js";
import { incidents_of_age, sort_of } from "viewer/model/incidents.js";

const most_listed = 8;

function unless_zero(count) {
  return count > 0 ? spell_count(count) : "";
}

function spell_seconds(seconds) {
  return spell_time(Math.round(seconds * 1e9));
}

function named_facts(heading, name, facts) {
  return [html("h2", {}, heading, html("small", {}, name)), fact_list(facts)];
}

function stream_facts(stream) {
  const { drops, latency } = stream;
  return named_facts("Live stream", stream.name, [
    ["Deadline", `${spell_seconds(stream.deadline_seconds)}, ${stream.strictness}`],
    ["Delivered", `${spell_count(stream.delivered)} of ${spell_count(stream.produced)}`],
    ["↳ late", unless_zero(stream.late)],
    ["Dropped", spell_count(stream.dropped)],
    ["↳ window full", unless_zero(drops.no_credit)],
    ["↳ no time to begin", unless_zero(drops.no_time)],
    ["↳ no slot", unless_zero(drops.no_slot)],
    ["↳ expired", unless_zero(drops.expired)],
    ["Missed slots", unless_zero(stream.missed_slots)],
    ["From capture, p99", stream.delivered > 0 ? spell_seconds(latency.p99_seconds) : ""],
  ]);
}

function race_facts(race) {
  return named_facts("Deadline", race.name, [
    ["Budget", spell_seconds(race.budget_seconds)],
    ["Best results", spell_count(race.best)],
    ["Fallbacks", spell_count(race.fallbacks)],
    ["↳ best was late", unless_zero(race.fallbacks - race.untried)],
    ["↳ no time to try it", unless_zero(race.untried)],
  ]);
}

function group_facts(group) {
  return named_facts("Group", group.name, [
    ["Required share", spell_share(group.required)],
    ["Feasible", spell_share(group.feasible)],
    ["Obtained", spell_share(group.obtained)],
  ]);
}

/** For the overview. */
export function timing_sections(run) {
  const { live, deadlines, groups } = run.timing;
  return [
    ...live.flatMap(stream_facts),
    ...deadlines.flatMap(race_facts),
    ...groups.flatMap(group_facts),
  ];
}

/** For the inspector. Empty if nothing has befallen that age. */
export function incident_section(run, age) {
  const incidents = incidents_of_age(run, age);
  const lines = incidents.slice(0, most_listed).map((incident) => {
    const [heading, ...sentences] = describe_incident(run, incident);
    const style = `--hue: ${incident_inks[sort_of(run, incident)]}`;
    return html(
      "p",
      { class: "incident", style },
      html("strong", {}, heading),
      sentences.join(" "),
    );
  });
  if (incidents.length > most_listed) {
    const others = counted(incidents.length - most_listed, "other");
    lines.push(html("p", { class: "remark" }, `and ${others}`));
  }
  return lines.length === 0 ? [] : [html("h2", {}, `What became of age ${age}`), ...lines];
}
