// Finds where the tokens are at one moment.
//
// A token crosses its edge in the time from its maker's end to its consumer's start, and then its
// consumer's box in the time of that firing. Most cross an edge far too fast to be seen, so they
// leave a streak that fades.

import { by_id, svg } from "viewer/drawing/elements.js";
import { draw_running, draw_streak, draw_waiting } from "viewer/graph/dots.js";
import { for_each_input } from "viewer/model/firings.js";
import { ActiveFirings } from "viewer/model/flight.js";

/** The share of the timeline's view for which a streak lasts. */
const afterglow = 0.012;

export function show_tokens(run, state, routes) {
  const active = new ActiveFirings(run);
  const lines = new Map();
  const line_of = (route) => lines.get(route) ?? lines.set(route, draw_route(route)).get(route);

  state.watch(["now", "lit"], () => {
    const glow = (state.view.to - state.view.from) * afterglow;
    const scene = { run, now: state.now, lit: state.lit, glow };
    const { running, waiting, passed } = find_tokens(scene, active, routes);
    by_id("tokens").replaceChildren(
      ...[...waiting].flatMap(([route, tokens]) => draw_waiting(scene, line_of(route), tokens)),
      ...[...running].flatMap(([node, firings]) => draw_running(scene, node, firings)),
    );
    by_id("streaks").replaceChildren(
      ...[...passed].map(([route, token]) => draw_streak(scene, line_of(route), token)),
    );
  });
}

/** The firings by node, the waiting tokens by route, and the last token to have passed by route. */
function find_tokens({ run, now, glow }, active, routes) {
  const { firings, tokens } = run;
  const [running, waiting, passed] = [new Map(), new Map(), new Map()];
  const add = (groups, key, item) => (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  const arrival_of = (token) => firings.start[tokens.consumer[token]];
  const place_token = (token) => {
    const route = routes.of_token(token);
    if (route === undefined || firings.end[tokens.maker[token]] > now) {
      return;
    }
    if (arrival_of(token) > now) {
      add(waiting, route, token);
    } else if (
      arrival_of(token) > (passed.has(route) ? arrival_of(passed.get(route)) : now - glow)
    ) {
      passed.set(route, token);
    }
  };
  active.for_each_between(now - glow, now, (firing) => {
    for_each_input(run, firing, place_token);
    if (firings.start[firing] <= now && now < firings.end[firing]) {
      add(running, run.nodes[firings.node[firing]], firing);
    }
  });
  return { running, waiting, passed };
}

/** An unseen line through all edges of a route, on which to measure. */
function draw_route(route) {
  const steps = route.map((edge, step) => (step === 0 ? edge.path : edge.path.replace("M", "L")));
  return by_id("routes").appendChild(svg("path", { d: steps.join(" ") }));
}
