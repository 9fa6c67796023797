import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { new_file, record_planted, run_program, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

// Its first run has 20 quick items, and its second 10 of `work`.
const trace = record_planted("twice", 20);

test("without Graphviz, the command says what to install and writes nothing", () => {
  const page = new_file("html");
  const options = { environment: { PATH: new_file("folder") } };
  const { status, stderr } = run_program(["tagflow", "trace", "view", trace, "-o", page], options);
  assert.equal(status, 1);
  assert.match(stderr, /^tagflow: cannot run `dot`.*install Graphviz\n$/);
  assert.ok(!existsSync(page));
});

test("a file of another kind is refused", () => {
  const { status, stderr } = run_program([
    "tagflow",
    "trace",
    "view",
    trace,
    "-o",
    new_file("png"),
  ]);
  assert.equal(status, 2);
  assert.match(stderr, /must end in \.html for a page, or in \.svg for a still/);
});

test("a page shows only the chosen run and ages", () =>
  with_viewer(view_of(trace, "html", "--run", "0", "--ages", "5:7"), async (viewer) => {
    assert.equal(await viewer.search("double"), "3 firings");
    assert.equal(await viewer.search("age 7"), "3 firings");
    assert.equal(await viewer.search("age 8"), "0 firings");
  }));
