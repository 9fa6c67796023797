import assert from "node:assert/strict";
import { test } from "node:test";
import { firings_of, record_planted, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

// One worker does an age's four parts one after another.
const trace = record_planted("parts", 2, { workers: 1 });
const page = view_of(trace);
const parts = firings_of(trace).filter((firing) => firing.node === "work");

function moment_in({ start, end }, share) {
  return start + (end - start) * share;
}

test("the graph is laid out in the order of its flow", () =>
  with_viewer(page, async (viewer) => {
    const boxes = await Promise.all(
      ["count", "work", "print"].map((name) => viewer.node_box(name)),
    );
    assert.ok(boxes[0].x + boxes[0].width < boxes[1].x);
    assert.ok(boxes[1].x + boxes[1].width < boxes[2].x);
  }));

test("the slider moves a token through its node, and those that wait along their edges", () =>
  with_viewer(page, async (viewer) => {
    const box = await viewer.node_box("work");
    const scene_at = async (share) => {
      await viewer.slide_to(moment_in(parts[1], share));
      const waiting = await viewer.tokens(".waiting");
      return {
        firing: await viewer.tokens(".firing"),
        before: waiting.filter(({ x }) => x < box.x),
        after: waiting.filter(({ x }) => x > box.x + box.width),
      };
    };
    const [early, late] = [await scene_at(0.1), await scene_at(0.9)];
    for (const { firing, before, after } of [early, late]) {
      assert.deepEqual([firing.length, before.length, after.length], [1, 2, 1]);
    }
    assert.ok(box.x < early.firing[0].x && early.firing[0].x < box.x + box.width / 3);
    assert.ok(box.x + box.width / 1.5 < late.firing[0].x && late.firing[0].x < box.x + box.width);
    assert.ok(early.before[0].x < late.before[0].x);
    assert.ok(early.after[0].x < late.after[0].x);
  }));

test("tokens of one age share a colour, which the next age does not have", () =>
  with_viewer(page, async (viewer) => {
    const colours_in = async (firing) => {
      await viewer.slide_to(moment_in(firing, 0.5));
      return [...new Set((await viewer.tokens("circle")).map((token) => token.colour))];
    };
    const [first, second] = [await colours_in(parts[1]), await colours_in(parts[5])];
    assert.deepEqual([first.length, second.length], [1, 1]);
    assert.notEqual(first[0], second[0]);
  }));

test("a click on a token inspects its firing", () =>
  with_viewer(page, async (viewer) => {
    await viewer.slide_to(moment_in(parts[6], 0.5));
    await viewer.tab.click("#tokens .firing");
    assert.equal((await viewer.facts()).tag, parts[6].tag);
  }));

test("playing moves the slider on until it is paused", () =>
  with_viewer(page, async (viewer) => {
    const now = async () => {
      await viewer.settle();
      return viewer.tab.inputValue("#slider");
    };
    const start = await now();
    await viewer.tab.click("#play");
    await viewer.tab.waitForFunction(
      (time) => document.querySelector("#slider").value !== time,
      start,
    );
    await viewer.tab.click("#play");
    assert.equal(await now(), await now());
  }));
