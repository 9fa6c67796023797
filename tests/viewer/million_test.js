import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { new_file, record_planted, run_program, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

// Each item takes three firings.

test("a million firings open, cost a frame by its pixels, and can each be found", () =>
  with_viewer(view_of(record_planted("quick", 340_000)), async (viewer) => {
    assert.match(await viewer.text("#figures"), /1,020,0\d\d firings/);
    const rectangles = await viewer.rectangles_in_frame();
    assert.ok(rectangles > 1000 && rectangles < 20_000, `${rectangles} rectangles`);

    assert.equal(await viewer.search("double"), "340,000 firings");
    assert.equal(await viewer.search("age 339999"), "3 firings");
    await viewer.tab.keyboard.press("Enter");
    await viewer.tab.click("#lineage button");
    assert.equal(await viewer.text("#lineage"), "0 ancestors, 2 descendants");
    const before = await viewer.view();
    await viewer.drag(400, 900);
    assert.ok((await viewer.view()).from < before.from);
  }));

test("a run that is too long for a page is refused, but gives a small still or some ages", () => {
  const trace = record_planted("quick", 1_400_000);
  const { status, stderr } = run_program([
    "tagflow",
    "trace",
    "view",
    trace,
    "-o",
    new_file("html"),
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /a page holds at most 4000000; choose some ages with --ages/);
  assert.ok(statSync(view_of(trace, "svg")).size < 500_000);
  assert.ok(statSync(view_of(trace, "html", "--ages", "0:999")).size < 500_000);
});
