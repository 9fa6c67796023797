// The nodes and edges, and which of them are lit.

import { by_id, svg } from "viewer/drawing/elements.js";
import { colour_of_node } from "viewer/drawing/palette.js";
import { follow_pointer } from "viewer/drawing/pointer.js";
import { counted, spell_share, spell_tag, spell_time } from "viewer/drawing/spelling.js";
import { camera_gestures } from "viewer/graph/camera.js";
import { rail_of } from "viewer/graph/dots.js";
import { show_stalls } from "viewer/graph/stalls.js";
import { show_tokens } from "viewer/graph/tokens.js";
import { node_of } from "viewer/model/firings.js";
import { firings_of_node, lights_token } from "viewer/model/highlights.js";
import { Routes } from "viewer/model/routes.js";

export function show_graph(run, state) {
  const routes = new Routes(run);
  const all_kernels = run.nodes.reduce((sum, node) => sum + node.kernel, 0) || 1;
  const edges = run.edges.map(draw_edge);
  const nodes = run.nodes.map((node, id) => draw_node(run, id, node.kernel / all_kernels));
  by_id("edges").append(...edges);
  by_id("nodes").append(...nodes);
  show_stalls(run);
  show_tokens(run, state, routes);

  state.watch(["colouring"], () => (by_id("graph").dataset.colouring = state.colouring));
  state.watch(["lit"], () => {
    const lit = lit_parts(run, routes, state.lit);
    by_id("graph").classList.toggle("dimmed", state.lit !== null);
    nodes.forEach((element, id) => element.classList.toggle("lit", lit.nodes.has(id)));
    edges.forEach((element, id) => element.classList.toggle("lit", lit.edges.has(run.edges[id])));
  });
  follow_pointer(by_id("graph"), {
    ...camera_gestures(run),
    click: ({ target }) => click_part(run, state, part_at(target)),
    describe: ({ target }) => describe_part(run, part_at(target)),
  });
}

function draw_edge(edge, id) {
  return svg(
    "g",
    { class: edge.goes_back ? "edge back" : "edge", "data-edge": id },
    svg("path", { class: "reach", d: edge.path }),
    svg("path", { class: "line", d: edge.path, "marker-end": "url(#head)" }),
  );
}

function draw_node(run, id, share) {
  const node = run.nodes[id];
  const { x, y, width, height } = node;
  const top = y - height / 2;
  const group = svg(
    "g",
    { class: "node", "data-node": id, style: `--heat: ${share}; --hue: ${colour_of_node(id)}` },
    svg("rect", { x: x - width / 2, y: top, width, height, rx: node.only_steers ? 13 : 10 }),
  );
  if (node.only_steers) {
    group.append(svg("text", { class: "detail", x, y: y + 4 }, node.caption));
    return group;
  }
  const rail = rail_of(node);
  group.append(
    svg("text", { class: "caption", x, y: top + 22 }, node.caption),
    svg("text", { class: "detail", x, y: top + 38 }, `${node.kind} · ${spell_share(share)}`),
    svg("line", { x1: rail.left, x2: rail.right, y1: rail.y, y2: rail.y }),
  );
  if (run.bottleneck.node === id) {
    group.append(svg("text", { class: "badge", x, y: top - 8 }, "bottleneck"));
  }
  return group;
}

function lit_parts(run, routes, lit) {
  const nodes = new Set();
  const taken = new Set();
  if (lit !== null) {
    run.firings.node.forEach((node, firing) => lit.mask[firing] === 1 && nodes.add(node));
    for (let token = 0; token < run.tokens.length; token++) {
      if (lights_token(run, lit, token)) {
        taken.add(routes.of_token(token));
      }
    }
  }
  const edges = new Set([...taken].flatMap((route) => route ?? []));
  edges.forEach((edge) => nodes.add(edge.to));
  return { nodes, edges };
}

/** Has one of `firing`, `node` and `edge`, or nothing. */
function part_at(target) {
  const part = target.closest("[data-firing], [data-node], [data-edge]");
  const numbers = Object.entries(part?.dataset ?? {}).map(([name, text]) => [name, Number(text)]);
  return Object.fromEntries(numbers);
}

function click_part(run, state, { firing, node }) {
  if (firing !== undefined) {
    state.select(firing);
  } else {
    state.light(node === undefined ? null : firings_of_node(run, node));
  }
}

function describe_part(run, { firing, node, edge }) {
  if (firing !== undefined) {
    return [spell_tag(run, firing), `for ${node_of(run, firing).name}`];
  }
  if (edge !== undefined) {
    const { from, to, type } = run.edges[edge];
    return [`${run.nodes[from].name} → ${run.nodes[to].name}`, type];
  }
  return node === undefined ? null : describe_node(run.nodes[node]);
}

function describe_node(node) {
  if (node.only_steers) {
    return [node.name, "Tokens only pass through it."];
  }
  return [
    node.name,
    `${counted(node.count, "call")}, ${spell_time(node.kernel)} of kernel time`,
    node.blocked > 0 ? `${spell_time(node.blocked)} of that blocked` : "",
    node.waited > 0 ? `waited ${spell_time(node.waited)} more, with its worker free` : "",
    node.skips > 0 ? counted(node.skips, "skip") : "",
  ];
}
