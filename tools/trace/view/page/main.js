import { show_graph } from "viewer/graph/graph.js";
import { link_commands } from "viewer/model/commands.js";
import { read_run } from "viewer/model/run.js";
import { show_header } from "viewer/panels/header.js";
import { show_inspector } from "viewer/panels/inspector.js";
import { show_overview } from "viewer/panels/overview.js";
import { show_verdict } from "viewer/panels/verdict.js";
import { obey_controls } from "viewer/controls.js";
import { State } from "viewer/state.js";
import { show_flight, show_latency } from "viewer/timeline/charts.js";
import { show_player } from "viewer/timeline/player.js";
import { show_ruler } from "viewer/timeline/ruler.js";
import { show_timeline } from "viewer/timeline/timeline.js";

const run = read_run();
link_commands(run);
const state = new State(run);

show_header(run);
show_verdict(run, state);
show_graph(run, state);
show_player(state);
show_ruler(state);
show_timeline(run, state);
show_latency(run, state);
show_flight(run, state);
show_inspector(run, state);
show_overview(run, state);
obey_controls(run, state);

// The views draw in the next frame, and have asked for it first.
requestAnimationFrame(() => document.body.removeAttribute("aria-busy"));
