// The search box, the timeline's buttons and the keys.

import { by_id } from "viewer/drawing/elements.js";
import { counted } from "viewer/drawing/spelling.js";
import { critical_path_of } from "viewer/model/highlights.js";
import { next_match, search } from "viewer/model/search.js";

export function obey_controls(run, state) {
  obey_search(run, state);
  obey_toolbar(run, state);
  obey_keys(state);
}

function obey_search(run, state) {
  const box = by_id("search");
  box.addEventListener("input", () => state.light(search(run, box.value), box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && state.lit?.kind === "search" && state.lit.count > 0) {
      state.select(next_match(run, state.lit, state.selected), state.lit);
      state.reveal(state.selected);
    }
  });
  state.watch(["lit", "query"], () => {
    box.value = state.query;
    by_id("matches").value = state.lit?.kind === "search" ? counted(state.lit.count, "firing") : "";
  });
}

function obey_toolbar(run, state) {
  const shows_path = () => state.lit?.kind === "path";
  by_id("critical-path").onclick = () => state.light(shows_path() ? null : critical_path_of(run));
  state.watch(["lit"], () => by_id("critical-path").setAttribute("aria-pressed", shows_path()));

  by_id("colouring").value = state.colouring;
  by_id("colouring").onchange = (event) => state.change({ colouring: event.target.value });
  by_id("fit").onclick = () => state.change({ view: state.whole });
}

function obey_keys(state) {
  const actions = new Map([
    [" ", () => by_id("play").click()],
    ["c", () => by_id("critical-path").click()],
    ["0", () => by_id("fit").click()],
    ["/", () => by_id("search").select()],
    ["w", () => state.zoom(1.5, 0.5)],
    ["s", () => state.zoom(1 / 1.5, 0.5)],
    ["a", () => state.pan(-0.15)],
    ["d", () => state.pan(0.15)],
  ]);
  document.addEventListener("keydown", (event) => {
    const is_taken =
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.matches(event.key === " " ? "#search, select, button" : "#search, select");
    if (event.key === "Escape") {
      state.light(null);
      event.target.blur();
    } else if (!is_taken && actions.has(event.key)) {
      event.preventDefault();
      actions.get(event.key)();
    }
  });
}
