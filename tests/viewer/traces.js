// Records traces of the test programs, and has the `tagflow` command read them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const programs = process.env.TAGFLOW_PROGRAMS ?? "build-check/bin";
const folder = mkdtempSync(join(tmpdir(), "tagflow-viewer-"));
let files = 0;
process.on("exit", () => rmSync(folder, { recursive: true }));

export function new_file(extension) {
  return join(folder, `${files++}.${extension}`);
}

/** Returns its `status`, `stdout` and `stderr`. */
export function run_program([name, ...words], { ranks = 1, environment = {} } = {}) {
  const launcher = ranks > 1 ? [process.env.TAGFLOW_MPIRUN, "-np", ranks] : [];
  const [first, ...rest] = [...launcher, join(programs, name), ...words].map(String);
  const env = { ...process.env, ...environment };
  return spawnSync(first, rest, { env, encoding: "utf8", timeout: 120_000 });
}

/** Returns what it prints. It must succeed. */
export function output_of(...command) {
  const { status, stdout, stderr } = run_program(command);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Returns the trace of one of the programs in planted.cpp, which may fail. */
export function record_planted(name, items, { ranks = 1, workers = 2 } = {}) {
  const trace = new_file("trace");
  const environment = { TAGFLOW_TRACE: trace, TAGFLOW_WORKERS: workers };
  run_program(["test-planted", name, items], { ranks, environment });
  return trace;
}

/** What is left of a trace if its program is killed after writing `size` bytes. */
export function cut_to(trace, size) {
  const cut = new_file("trace");
  writeFileSync(cut, readFileSync(trace).subarray(0, size));
  return cut;
}

/** The shortest cut that still opens, which has a graph and no events. */
export function cut_before_events(trace) {
  let [refused, opened] = [0, statSync(trace).size];
  while (opened - refused > 1) {
    const size = Math.floor((refused + opened) / 2);
    const { status } = run_program(["tagflow", "trace", "summary", cut_to(trace, size)]);
    [refused, opened] = status === 0 ? [refused, size] : [size, opened];
  }
  return cut_to(trace, opened);
}

export function view_of(trace, extension = "html", ...flags) {
  const file = new_file(extension);
  output_of("tagflow", "trace", "view", trace, "-o", file, ...flags);
  return file;
}

export function summary_of(trace) {
  return JSON.parse(output_of("tagflow", "trace", "summary", trace, "--json"));
}

/** The slices of the export for Perfetto, which shares no code with the viewer. */
function slices_of(trace) {
  const file = new_file("json");
  output_of("tagflow", "trace", "export", trace, "-o", file);
  const events = JSON.parse(readFileSync(file)).traceEvents;
  const threads = events.filter((event) => event.name === "thread_name");
  return events
    .filter((event) => event.ph === "X")
    .map((event) => ({
      category: event.cat,
      node: event.name,
      ...event.args,
      rank: event.pid,
      thread: threads.find((thread) => thread.tid === event.tid).args.name,
      start: Math.round(event.ts * 1000),
      end: Math.round((event.ts + event.dur) * 1000),
    }));
}

export function firings_of(trace) {
  return slices_of(trace).filter(({ category }) => category !== "span" && category !== "device");
}

/** The `thread` of each is the name of its queue. */
export function commands_of(trace) {
  return slices_of(trace)
    .filter(({ category }) => category === "device")
    .map((command) => ({ ...command, thread: command.thread.split(":")[0] }));
}
