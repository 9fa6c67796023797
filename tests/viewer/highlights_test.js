import assert from "node:assert/strict";
import { test } from "node:test";
import { firings_of, record_planted, view_of } from "./traces.js";
import { parse_time, with_viewer } from "./viewer.js";

// Each of three ages is counted, split in four, worked on, merged and printed.
const trace = record_planted("parts", 3, { ranks: 2, workers: 1 });
const page = view_of(trace);
const parts = firings_of(trace).filter((firing) => firing.node === "work");
const part = parts.find((firing) => firing.tag === "age 1 [2]");

async function lit_tags(viewer) {
  const tags = [];
  for (const firing of parts) {
    tags.push(...((await viewer.is_lit(firing)) ? [firing.tag] : []));
  }
  return tags.sort();
}

test("a click on a firing inspects it, and lights its lineage in both views", () =>
  with_viewer(page, async (viewer) => {
    assert.equal((await lit_tags(viewer)).length, 12);
    await viewer.click_firing(part);

    const facts = await viewer.facts();
    assert.equal(facts.node, "work");
    assert.equal(facts.tag, "age 1 [2]");
    assert.equal(facts["Fired on"], `rank ${part.rank}, ${part.thread}`);
    assert.ok(Math.abs(parse_time(facts.Took) / (part.end - part.start) - 1) < 0.01);
    assert.equal(await viewer.text("#lineage"), "2 ancestors, 2 descendants");
    assert.equal((await viewer.texts(".node.lit")).length, 5);
    assert.equal((await viewer.texts(".edge.lit")).length, 4);
    assert.equal((await viewer.tokens(".firing.lit")).length, 1);
    assert.deepEqual(await lit_tags(viewer), ["age 1 [2]"]);
  }));

test("the inspector leads to an input's maker, whose lineage has all its parts", () =>
  with_viewer(page, async (viewer) => {
    await viewer.click_firing(part);
    await viewer.tab.locator("#inspector .link").first().click();
    assert.equal(await viewer.text("#lineage"), "1 ancestor, 6 descendants");
    assert.deepEqual(await lit_tags(viewer), ["age 1 [0]", "age 1 [1]", "age 1 [2]", "age 1 [3]"]);

    await viewer.tab.keyboard.press("Escape");
    assert.equal(await viewer.text("#inspector"), "");
    assert.equal((await lit_tags(viewer)).length, 12);
  }));

test("a search finds an age, a tag or a node", () =>
  with_viewer(page, async (viewer) => {
    assert.equal(await viewer.search("2"), "8 firings");
    assert.equal(await viewer.search("age 0"), "8 firings");
    assert.equal(await viewer.search("age 3"), "0 firings");
    assert.equal(await viewer.search("age 2 [3][0]"), "0 firings");
    assert.equal(await viewer.search("WORK"), "12 firings");
    assert.deepEqual(await viewer.texts(".node.lit .caption"), ["work"]);
    assert.equal(await viewer.search("age 2 [3]"), "1 firing");
    assert.deepEqual(await lit_tags(viewer), ["age 2 [3]"]);
  }));

test("Enter steps through what a search has found, in the order of time", () =>
  with_viewer(page, async (viewer) => {
    await viewer.search("work");
    const in_order = [...parts].sort((one, other) => one.start - other.start);
    for (const firing of [...in_order, in_order[0]]) {
      await viewer.tab.keyboard.press("Enter");
      assert.equal((await viewer.facts()).tag, firing.tag);
    }
  }));

test("a search finds a label, and the inspector shows that firing's spans and waits", () =>
  with_viewer(view_of(record_planted("labelled", 10)), async (viewer) => {
    assert.equal(await viewer.search("photo 7.jpg"), "1 firing");
    await viewer.tab.keyboard.press("Enter");
    const facts = await viewer.facts();
    assert.equal(facts.tag, "age 7");
    assert.equal(facts.Label, "photo 7.jpg");
    assert.ok(parse_time(facts["↳ wait"]) >= 200e6);
    assert.ok(parse_time(facts["↳ parse"]) >= 1e6);
  }));

test("the lineage of a task farm's leaf goes through the nodes that never fire", () => {
  const tree = record_planted("tree", 9);
  // 9 is divided into 4 and 5, and 4 into the leaves 2 and 2.
  const leaf = firings_of(tree).find(
    ({ tag, start, end }) => tag === "age 0 [0][1]" && end - start >= 1e6,
  );
  return with_viewer(view_of(tree), async (viewer) => {
    await viewer.click_firing(leaf);
    // Before it: the source, three choices and two scatters. After it: two gathers and the sink.
    assert.equal(await viewer.text("#lineage"), "6 ancestors, 3 descendants");
    assert.deepEqual(await viewer.texts(".node:not(.lit), .edge:not(.lit)"), []);
  });
});

test("the critical path of one worker's run takes in every firing of its slow stage", () => {
  const slow = record_planted("slow-stage", 4, { workers: 1 });
  return with_viewer(view_of(slow), async (viewer) => {
    await viewer.tab.click("#critical-path");
    assert.ok((await viewer.texts(".dimmed .node.lit .caption")).includes("track"));
    const tracks = firings_of(slow).filter(({ node, tag }) => node === "track" && /^age/.test(tag));
    assert.equal(tracks.length, 4);
    for (const firing of tracks) {
      assert.ok(await viewer.is_lit(firing));
    }
  });
});
