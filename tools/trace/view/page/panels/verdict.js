// What went wrong with the run or its trace, and its bottleneck.

import { by_id, html } from "viewer/drawing/elements.js";
import { counted } from "viewer/drawing/spelling.js";
import { outcomes } from "viewer/model/run.js";

function add_line(kind, heading, ...content) {
  const line = html(
    "p",
    { class: kind },
    html("strong", {}, heading),
    html("span", {}, ...content),
  );
  by_id("verdict").append(line);
}

function failure_button(run, state) {
  const firing = run.firings.outcome.indexOf(outcomes.indexOf("threw"));
  const onclick = () => {
    state.select(firing);
    state.reveal(firing);
  };
  return firing < 0 ? null : html("button", { onclick }, "Show a firing that threw");
}

export function show_verdict(run, state) {
  const { ending, bottleneck } = run;
  if (ending === null) {
    add_line(
      "warning",
      "Unfinished",
      "The trace ends here: the run was killed, or is still going on.",
    );
  } else if (ending.error !== "") {
    const heading = ending.stalls.length > 0 ? "Stalled" : "Failed";
    add_line("alarm", heading, ending.error.replace(/^stalled: /, ""), failure_button(run, state));
  } else if (ending.cancelled) {
    add_line("warning", "Cancelled", "The run was stopped before its sources ran out.");
  }

  const lost = run.ranks.reduce((sum, rank) => sum + rank.lost_events, 0);
  if (lost > 0) {
    add_line("warning", "Incomplete", `The recorder lost ${counted(lost, "event")}.`);
  }
  if (bottleneck.kind === "keeps_up") {
    add_line("calm", "In time", bottleneck.finding);
  } else if (bottleneck.finding !== "") {
    add_line("finding", "Bottleneck", bottleneck.finding, " ", html("em", {}, bottleneck.advice));
  }
}
