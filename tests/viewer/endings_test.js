import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { cut_before_events, cut_to, record_planted, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

test("a stall's missing token is drawn on the edge where it never came", () =>
  with_viewer(view_of(record_planted("stalling", 1_000_000)), async (viewer) => {
    assert.match(await viewer.text("#verdict .alarm"), /^Stalled.*"zip" at age 3 waits/);
    assert.ok((await viewer.texts("#stalls text")).includes("age 3 never came"));
    const ring = await viewer.tab.locator("#stalls circle").boundingBox();
    const [few, many, zip] = await Promise.all(
      ["few", "many", "zip"].map((name) => viewer.node_box(name)),
    );
    const distance_to = (box) => Math.abs(box.y + box.height / 2 - ring.y - ring.height / 2);
    assert.ok(few.x + few.width < ring.x && ring.x < zip.x);
    assert.ok(distance_to(few) < distance_to(many));
  }));

test("a failed run shows its error, and leads to the firing that threw", () =>
  with_viewer(view_of(record_planted("failing", 20)), async (viewer) => {
    assert.match(await viewer.text("#verdict .alarm"), /^Failed.*a bad item/);
    await viewer.tab.click("#verdict button");
    const { node, tag, Outcome } = await viewer.facts();
    assert.deepEqual([node, tag, Outcome], ["work", "age 10", "threw"]);
  }));

test("a run with no items opens", () =>
  with_viewer(view_of(record_planted("plain", 0)), async (viewer) => {
    assert.deepEqual(await viewer.texts(".caption"), ["count", "work", "drop"]);
    assert.equal(await viewer.text("#latency-peak"), "no age ends here");
    assert.equal(await viewer.search("age 0"), "0 firings");
  }));

test("a run that was killed before its first event opens, and says so", () =>
  with_viewer(view_of(cut_before_events(record_planted("plain", 2))), async (viewer) => {
    assert.match(await viewer.text("#verdict .warning"), /^Unfinished/);
    assert.deepEqual(await viewer.texts(".caption"), ["count", "work", "drop"]);
    assert.ok((await viewer.texts("#figures li")).includes("0 firings"));
    await viewer.tab.keyboard.type("cwd ");
    await viewer.tab.click("#timeline");
    assert.equal(await viewer.text("#inspector"), "");
  }));

test("a trace that is cut in the middle shows the firings before the cut", () => {
  const whole = record_planted("quick", 100_000);
  return with_viewer(view_of(cut_to(whole, statSync(whole).size / 2)), async (viewer) => {
    assert.match(await viewer.text("#verdict .warning"), /^Unfinished/);
    const found = Number((await viewer.search("double")).replace(/\D/g, ""));
    assert.ok(found > 0 && found < 100_000);
  });
});
