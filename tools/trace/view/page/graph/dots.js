// The shapes of tokens. A scene is `{run, now, lit, glow}`, and a line is the path of a route.

import { svg } from "viewer/drawing/elements.js";
import { colour_of_age, colour_of_firing } from "viewer/drawing/palette.js";
import { spell_count, spell_tag } from "viewer/drawing/spelling.js";
import { has_tag } from "viewer/model/firings.js";
import { lights_token } from "viewer/model/highlights.js";
import { none } from "viewer/model/run.js";

/** More tokens than this in one place are counted, and only so many drawn. */
const most_dots = 12;
/** Waiting tokens that would hide one another step aside by these distances. */
const side_steps = [0, -12, 12, -24, 24];

/** The line along which firings move through a node's box. */
export function rail_of(node) {
  const reach = node.width / 2 - 16;
  return { left: node.x - reach, right: node.x + reach, y: node.y + node.height / 2 - 15 };
}

/** An even sample, with those that are lit on top. */
function sample_of(items, is_lit) {
  const length = Math.min(items.length, most_dots);
  const even = Array.from({ length }, (_, dot) => items[Math.floor((dot * items.length) / length)]);
  return [...even.filter((item) => !is_lit(item)), ...items.filter(is_lit).slice(0, most_dots)];
}

/** As in `age 7` or `5 of ages 7–9`. */
function spell_ages(run, firings) {
  if (!has_tag(run, firings[0])) {
    return spell_tag(run, firings[0]);
  }
  const ages = firings.map((firing) => run.firings.age[firing]);
  const oldest = ages.reduce((one, other) => Math.min(one, other));
  const newest = ages.reduce((one, other) => Math.max(one, other));
  const count = firings.length > 1 ? `${spell_count(firings.length)} of ` : "";
  return count + (oldest === newest ? `age ${oldest}` : `ages ${oldest}–${newest}`);
}

export function draw_running({ run, now, lit }, node, firings) {
  const rail = rail_of(node);
  const is_lit = (firing) => lit?.mask[firing] === 1;
  const dots = sample_of(firings, is_lit).map((firing) => {
    const progress = (now - run.firings.start[firing]) / run.firings.duration[firing];
    return svg("circle", {
      class: `firing ${is_lit(firing) ? "lit" : ""}`,
      "data-firing": firing,
      cx: rail.left + (rail.right - rail.left) * progress,
      cy: rail.y,
      r: 7,
      color: colour_of_firing(run, firing, "age"),
    });
  });
  return [...dots, svg("text", { x: node.x, y: rail.y + 30 }, spell_ages(run, firings))];
}

export function draw_waiting(scene, line, waiting) {
  const { run, now, lit } = scene;
  const { firings, tokens } = run;
  const length = line.getTotalLength();
  const is_lit = (token) =>
    lit?.kind === "lineage"
      ? lights_token(run, lit, token)
      : lit?.mask[tokens.consumer[token]] === 1;
  const middle = line.getPointAtLength(length / 2);
  const taken = [];
  const dots = sample_of(waiting, is_lit).map((token) => {
    const birth = firings.end[tokens.maker[token]];
    const progress = (now - birth) / (firings.start[tokens.consumer[token]] - birth);
    taken.push(free_place(line.getPointAtLength(7 + (length - 20) * progress), taken));
    return draw_token(scene, token, taken.at(-1), is_lit(token));
  });
  const y = middle.y - 13 + Math.min(...taken.map((place) => place.step));
  return [...dots, svg("text", { x: middle.x, y }, `${spell_count(waiting.length)} waiting`)];
}

function free_place({ x, y }, taken) {
  const is_free = (step) =>
    taken.every((other) => Math.hypot(other.x - x, other.y - y - step) > 10);
  const step = side_steps.find(is_free) ?? side_steps[taken.length % side_steps.length];
  return { x, y: y + step, step };
}

function draw_token({ run, now }, token, { x, y }, is_lit) {
  const { firings, tokens, transfers } = run;
  const transfer = tokens.transfer[token];
  const is_sent =
    transfer !== none && transfers.left[transfer] <= now && now < transfers.arrived[transfer];
  const look = {
    class: `${is_sent ? "sent" : "waiting"} ${is_lit ? "lit" : ""}`,
    "data-firing": tokens.consumer[token],
    color: colour_of_age(firings.age[tokens.maker[token]]),
  };
  return is_sent
    ? svg("path", { ...look, d: `M ${x},${y - 8} l 8,8 -8,8 -8,-8 z` })
    : svg("circle", { ...look, cx: x, cy: y, r: 4.4 });
}

export function draw_streak({ run, now, lit, glow }, line, token) {
  const { firings, tokens } = run;
  const faded = (now - firings.start[tokens.consumer[token]]) / glow;
  return svg("path", {
    class: lit !== null && lights_token(run, lit, token) ? "lit" : "",
    d: line.getAttribute("d"),
    pathLength: 1,
    "stroke-dasharray": "1 2",
    "stroke-dashoffset": -faded,
    "stroke-opacity": 1 - 0.7 * faded,
    color: colour_of_age(firings.age[tokens.maker[token]]),
  });
}
