import { none } from "viewer/model/run.js";

/** Finds the edges that a token takes: several, if it passes nodes that only steer. */
export class Routes {
  #run;
  #edges_into;
  /** By node and input, a map from each node that can feed it to the route from there. */
  #routes_into;

  constructor(run) {
    this.#run = run;
    this.#edges_into = run.nodes.map(() => []);
    run.edges.forEach((edge) => this.#edges_into[edge.to].push(edge));
    this.#routes_into = this.#edges_into.map((edges) =>
      edges.filter((edge) => edge.input !== null).map((edge) => this.#search_back(edge)),
    );
  }

  /** The same array of edges for all tokens that go that way. A fold's total takes no edge. */
  of_token(token) {
    const { firings, tokens } = this.#run;
    const maker = tokens.maker[token];
    const consumer = tokens.consumer[token];
    if (maker === none) {
      return undefined;
    }
    const inputs = this.#routes_into[firings.node[consumer]];
    if (this.#run.nodes[firings.node[consumer]].kind === "sweep") {
      // A fetch has any number of tokens.
      return inputs.map((routes) => routes.get(firings.node[maker])).find(Boolean);
    }
    // All parts of a gather come by its one input.
    const input = Math.min(token - firings.first_input[consumer], inputs.length - 1);
    return inputs[input]?.get(firings.node[maker]);
  }

  #search_back(last_edge) {
    const routes = new Map();
    const visited = new Set();
    // A choice is also entered by the edges that come back from its loop or recursion.
    const returns = this.#edges_into[last_edge.to].filter((edge) => edge.input === null);
    const pending = [last_edge, ...returns].map((edge) => [edge]);
    for (const route of pending) {
      const { from } = route[0];
      if (!this.#run.nodes[from].only_steers) {
        routes.set(from, routes.get(from) ?? route);
        continue;
      }
      for (const edge of this.#edges_before(route[0]).filter((each) => !visited.has(each))) {
        visited.add(edge);
        pending.push([edge, ...route]);
      }
    }
    return routes;
  }

  /** A recursion sends its input back to the choice, and passes on what its merge returns. */
  #edges_before(edge) {
    const edges = this.#edges_into[edge.from];
    if (this.#run.nodes[edge.from].kind !== "recursion") {
      return edges;
    }
    return edges.filter((before) => (before.input === null) !== (edge.input === null));
  }
}
