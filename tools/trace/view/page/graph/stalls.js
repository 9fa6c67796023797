import { by_id, svg } from "viewer/drawing/elements.js";

/** The edge on which a stalled node's token never came; undefined if it lacks a credit. */
function edge_of_stall(run, stall) {
  return run.edges.find(
    (edge) => edge.to === stall.node && stall.input !== null && edge.input === stall.input,
  );
}

/** Draws each missing token as an empty ring, where it should have been. */
export function show_stalls(run) {
  const lines_used = run.nodes.map(() => 0);
  for (const stall of run.ending?.stalls ?? []) {
    const line = lines_used[stall.node]++;
    const node = run.nodes[stall.node];
    const edge = edge_of_stall(run, stall);
    const text = edge ? `age ${stall.age} never came` : `no credit for age ${stall.age}`;
    const below = { x: node.x, y: node.y + node.height / 2 + 16 + 14 * line };
    by_id("stalls").append(svg("text", below, text));
    if (edge) {
      const path = svg("path", { d: edge.path });
      by_id("stalls").append(path);
      const { x, y } = path.getPointAtLength(Math.max(path.getTotalLength() - 30, 0));
      by_id("stalls").append(svg("circle", { cx: x, cy: y, r: 9 }));
    }
  }
}
