import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { commands_of, new_file, run_program, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

// device_run.cpp says what the devices do.
const name = '</script><b>"x';

function record(launches) {
  const trace = new_file("trace");
  const environment = { TAGFLOW_TRACE: trace, TAGFLOW_WORKERS: 1 };
  const command = ["test-device-run", name, launches];
  const { status, stderr } = run_program(command, { ranks: 2, environment });
  assert.equal(status, 0, stderr);
  return trace;
}

const stored = fileURLToPath(new URL("../stored/device-1.trace", import.meta.url));
const trace = record(3);
const page = view_of(trace);
const commands = commands_of(trace);

function command_of(rank, action, age) {
  return commands.find((each) => each.rank === rank && each.action === action && each.age === age);
}

test("each rank has its device's queues, and a command stands in its own only", () =>
  with_viewer(page, async (viewer) => {
    const rows = await viewer.texts("#row-names :is(.rank, .device, .launches, .copies) span");
    const of_device = [name, "uploads", "launches", "downloads"];
    assert.deepEqual(rows, ["rank 0", ...of_device, "rank 1", ...of_device]);
    const upload = command_of(1, "upload", 2);
    assert.ok(await viewer.is_lit(upload));
    assert.ok(!(await viewer.is_lit({ ...upload, thread: "launches" })));
    assert.ok(!(await viewer.is_lit({ ...upload, thread: "downloads" })));
    assert.match(
      await viewer.text("#overview"),
      /Device of rank 1.*Uploads× 4 · 8.00 MB · 16.0 ms/,
    );
  }));

test("a command's tooltip and its firing tell of it, and names stay text", () =>
  with_viewer(page, async (viewer) => {
    await viewer.click_firing(command_of(0, "download", 1));
    assert.deepEqual(await viewer.texts("#tooltip div"), [
      `download of ${name}`,
      "500 kB · 4.00 ms",
      `${name} · age 1`,
      `rank 0, ${name}`,
    ]);
    const { node, tag } = await viewer.facts();
    assert.deepEqual([node, tag], [name, "age 1"]);
    assert.deepEqual(await viewer.texts("#inspector .commands .remark"), [
      "× 1 · 2.00 MB · 4.00 ms",
      "× 3 · 12.0 ms",
      "× 1 · 500 kB · 4.00 ms",
    ]);
    assert.deepEqual(await viewer.texts("b"), []);
  }));

test("an age or a node lights its own commands", () =>
  with_viewer(page, async (viewer) => {
    await viewer.search("age 2");
    assert.ok(await viewer.is_lit(command_of(0, "launch", 2)));
    assert.ok(await viewer.is_lit(command_of(1, "download", 2)));
    assert.ok(!(await viewer.is_lit(command_of(0, "launch", 1))));
    assert.equal((await viewer.texts("#inspector .commands")).length, 6);
    await viewer.search("second");
    assert.ok(await viewer.is_lit(command_of(1, "launch", 1)));
    assert.ok(!(await viewer.is_lit(command_of(0, "launch", 1))));
  }));

test("a search finds the firings that have launched a kernel", () =>
  with_viewer(view_of(stored), async (viewer) => {
    assert.equal(await viewer.search("add_one"), "4 firings");
  }));

test("launches cost a frame by its pixels", () =>
  with_viewer(view_of(record(40_000)), async (viewer) => {
    assert.equal((await viewer.text("#overview")).match(/Launches× 160,000/g).length, 2);
    const rectangles = await viewer.rectangles_in_frame();
    assert.ok(rectangles > 200 && rectangles < 10_000, `${rectangles} rectangles`);
  }));

test("a still has the queues too", () => {
  assert.match(readFileSync(view_of(trace, "svg"), "utf8"), /rank 0 uploads[^]*rank 1 downloads/);
});

test("predict and plan say that they do not model devices", () => {
  for (const words of [["predict"], ["plan", "-o", new_file("plan")]]) {
    const { status, stderr } = run_program(["tagflow", ...words, trace, "--ranks", 2]);
    assert.equal(status, 0, stderr);
    assert.match(stderr, /^tagflow: warning: .* devices are not modelled/);
  }
});
