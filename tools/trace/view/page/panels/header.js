import { by_id, html } from "viewer/drawing/elements.js";
import { counted, spell_time } from "viewer/drawing/spelling.js";

export function show_header(run) {
  const workers = run.ranks.reduce((sum, rank) => sum + rank.workers, 0);
  const figures = [
    spell_time(run.end - run.start),
    counted(run.ranks.length, "rank"),
    counted(workers, "worker"),
    counted(run.firings.length, "firing"),
  ];
  if (run.transfers.length > 0) {
    figures.push(counted(run.transfers.length, "transfer"));
  }
  if (run.runs > 1) {
    figures.push(`run ${run.number} (the file has ${run.runs})`);
  }
  document.title = `${run.program} · Tagflow`;
  by_id("program").textContent = run.program;
  by_id("figures").append(...figures.map((figure) => html("li", {}, figure)));
}
