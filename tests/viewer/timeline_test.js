import assert from "node:assert/strict";
import { test } from "node:test";
import { firings_of, record_planted, summary_of, view_of } from "./traces.js";
import { parse_time, with_viewer } from "./viewer.js";

const trace = record_planted("plain", 12, { ranks: 2, workers: 2 });
const page = view_of(trace);
const firings = firings_of(trace);

function assert_near(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not near ${expected}`);
}

test("every rank and worker has a row", () =>
  with_viewer(page, async (viewer) => {
    const rows = (await viewer.texts("#row-names span")).filter((row) => /^(rank|work)/.test(row));
    assert.deepEqual(rows, ["rank 0", "worker 0", "worker 1", "rank 1", "worker 0", "worker 1"]);
  }));

test("the wheel zooms about the pointer, a drag pans, and neither leaves the run", () =>
  with_viewer(page, async (viewer) => {
    const whole = await viewer.view();
    const time = whole.from + (whole.to - whole.from) * 0.4;
    const { y } = await viewer.tab.locator("#timeline").boundingBox();
    const x = await viewer.x_of(time);
    await viewer.tab.mouse.move(x, y + 30);
    await viewer.tab.mouse.wheel(0, -600);
    const zoomed = await viewer.view();
    assert.ok(zoomed.to - zoomed.from < (whole.to - whole.from) / 4);
    assert_near(await viewer.x_of(time), x, 8);

    const before = await viewer.x_of(time);
    await viewer.drag(600, 800);
    assert_near(await viewer.x_of(time), before + 200, 1);
    assert.equal(await viewer.text("#inspector"), "");

    await viewer.tab.mouse.wheel(0, 3000);
    await viewer.drag(600, 800);
    assert.deepEqual(await viewer.view(), whole);
  }));

test("the keys zoom, pan and go back to the whole run", () =>
  with_viewer(page, async (viewer) => {
    const whole = await viewer.view();
    await viewer.tab.keyboard.type("ww");
    const zoomed = await viewer.view();
    assert.ok(zoomed.from > whole.from && zoomed.to < whole.to);
    await viewer.tab.keyboard.type("d");
    assert.ok((await viewer.view()).from > zoomed.from);
    await viewer.tab.keyboard.type("0");
    assert.deepEqual(await viewer.view(), whole);
  }));

test("a token that went to another rank has an arrow across the gap between the ranks", () =>
  with_viewer(page, async (viewer) => {
    const remote = firings.find((firing) => firing.rank === 1 && firing.node === "work");
    const made = firings.find((firing) => firing.node === "count" && firing.tag === remote.tag);
    const gap = await viewer.tab.locator("#row-names .rank").nth(1).boundingBox();
    const [left, right] = [await viewer.x_of(made.end), await viewer.x_of(remote.start)];
    const line = { left: left - 2, right: right + 2, y: gap.y + gap.height / 2 };
    assert.ok(Math.max(...(await viewer.brightness("#timeline", line))) > 200);

    await viewer.click_firing(remote);
    assert.match(await viewer.text("#inspector .remark"), /^(sent|lent) from rank 0 to 1 in /);
  }));

test("the latency chart peaks at the summary's maximum, and leads to an age's last firing", () =>
  with_viewer(page, async (viewer) => {
    const longest = summary_of(trace).latency.max_seconds * 1e9;
    assert_near(parse_time(await viewer.text("#latency-peak")), longest, longest / 100);

    const last = firings.find((firing) => firing.node === "drop" && firing.tag === "age 5");
    await viewer.search("age 5");
    await viewer.tab.keyboard.press("Enter");
    await viewer.zoom_to(last);
    const { y } = await viewer.tab.locator("#latency").boundingBox();
    await viewer.tab.mouse.click(await viewer.x_of(last.end), y + 30);
    const { node, tag } = await viewer.facts();
    assert.deepEqual({ node, tag }, { node: "drop", tag: "age 5" });
  }));

test("the peak of tokens in flight is that of a plain count", () =>
  with_viewer(page, async (viewer) => {
    // In this pipeline an age has one token, from the end of its first firing to that of its last.
    const ends_of = (node) =>
      firings.filter((each) => each.node === node && /^age/.test(each.tag)).map((each) => each.end);
    const ended_by = (node, time) => ends_of(node).filter((end) => end <= time).length;
    const counts = ends_of("count").map((time) => ended_by("count", time) - ended_by("drop", time));
    assert.equal(await viewer.text("#flight-peak"), `up to ${Math.max(...counts)}`);
  }));
