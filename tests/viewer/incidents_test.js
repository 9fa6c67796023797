import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { new_file, output_of, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

// live_run.cpp says what befalls which age.
const name = '</script><b>"x';
const trace = new_file("trace");
output_of("test-live-run", trace, name);
const page = view_of(trace);

/** When an incident ended, by the export for Perfetto, which shares no code with the viewer. */
function end_of(kind, age) {
  const file = new_file("json");
  output_of("tagflow", "trace", "export", trace, "-o", file);
  const events = JSON.parse(readFileSync(file)).traceEvents;
  const { id } = events.find(({ args }) => args?.kind === kind && args.age === age);
  return events.find((event) => event.id === id && event.ph === "e").ts * 1000;
}

async function point_of(viewer, row_name, time) {
  const row = (await viewer.texts("#row-names span")).indexOf(row_name);
  const { y, height } = await viewer.tab.locator("#row-names div").nth(row).boundingBox();
  return { x: await viewer.x_of(time), y: y + height / 2 };
}

async function is_marked(viewer, { x, y }) {
  const pixels = await viewer.brightness("#timeline", { left: x - 2, right: x + 3, y: y - 4 });
  return Math.max(...pixels) > 200;
}

test("misses, drops and fallbacks have rows of their own, and are counted", () =>
  with_viewer(page, async (viewer) => {
    const names = ["camera: late", "camera: dropped", "camera: missed", "deadline: fallback"];
    assert.deepEqual(await viewer.texts("#row-names .incidents span"), names);
    assert.deepEqual(await viewer.texts("#row-names .incidents small"), ["1", "1", "3", "4"]);
    assert.match(await viewer.text("#verdict"), /dropped 1 of its 37 items, delivered 1 of 36/);
    const overview = await viewer.text("#overview");
    for (const fact of ["Delivered36 of 37", "Missed slots3", "Fallbacks4", "Required share50%"]) {
      assert.ok(overview.includes(fact), fact);
    }
  }));

test("a mark stands in its own row only, and its tooltip gives the cause as text", () =>
  with_viewer(page, async (viewer) => {
    const time = end_of("expired", 20);
    const mark = await point_of(viewer, "camera: dropped", time);
    assert.ok(await is_marked(viewer, mark));
    assert.ok(!(await is_marked(viewer, await point_of(viewer, "camera: late", time))));
    await viewer.tab.mouse.move(mark.x, mark.y);
    assert.deepEqual(await viewer.texts("#tooltip div"), [
      "Dropped: age 20 (camera)",
      'Its firm deadline of 15.0 ms passed before "deadline".',
      `It spent 18.0 ms in "${name}".`,
    ]);
    await viewer.tab.mouse.click(mark.x, mark.y);
    assert.ok((await viewer.text("#inspector .incident")).includes(name));
    assert.deepEqual(await viewer.texts("b"), []);
  }));

test("a click on a mark lights its age, whose firings tell of it too", () =>
  with_viewer(page, async (viewer) => {
    const mark = await point_of(viewer, "deadline: fallback", end_of("best_late", 15));
    await viewer.tab.mouse.click(mark.x, mark.y);
    assert.match(
      await viewer.text("#inspector"),
      /Fallback: age 15 \(deadline\)The best result was/,
    );
    assert.equal(await viewer.tab.inputValue("#search"), "age 15");
    await viewer.tab.press("#search", "Enter");
    assert.equal((await viewer.facts()).node, "camera");
    assert.match(await viewer.text("#inspector .incident"), /^Fallback: age 15/);
  }));

test("a search for an age says what became of it, and nothing if all went well", () =>
  with_viewer(page, async (viewer) => {
    await viewer.search("11");
    assert.match(await viewer.text("#inspector"), /Missed slot: age 11 .* came in its 20.0 ms/);
    await viewer.search("30");
    assert.match(await viewer.text("#inspector"), /Late: age 30 .* spent 13.0 ms in "show"/);
    await viewer.search("31");
    assert.equal(await viewer.text("#inspector"), "");
  }));

test("ages that were all in time have no rows, and no bottleneck", () =>
  with_viewer(view_of(trace, "html", "--ages", "0:4"), async (viewer) => {
    assert.deepEqual(await viewer.texts("#row-names .incidents, .badge"), []);
    assert.equal(await viewer.text("#verdict strong"), "In time");
  }));
