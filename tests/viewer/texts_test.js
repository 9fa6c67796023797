import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { with_tab } from "./browser.js";
import { firings_of, new_file, output_of, record_planted, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

const name = '</script><b>"x';
const trace = record_planted("hostile", 4);

const bytes = Buffer.concat([
  Buffer.from(`${name}&amp;\\N]]>`),
  Buffer.from([0xff, 0x00, 0x1b, 0x0a]),
  Buffer.from("\uffff<!--<script><img src=x>'é"),
]);
const [text_file, page, still] = ["txt", "html", "svg"].map(new_file);
writeFileSync(text_file, bytes);
output_of("test-hostile-texts", trace, text_file, page, still);

test("a node's name stays text in the graph, the tooltip, the inspector and the search", () =>
  with_viewer(view_of(trace), async (viewer) => {
    assert.deepEqual(await viewer.texts(".caption"), ["count", name, "drop"]);
    await viewer.click_firing(firings_of(trace).find((firing) => firing.node === name));
    assert.equal(await viewer.text("#tooltip :first-child"), name);
    const facts = await viewer.facts();
    assert.equal(facts.node, name);
    assert.equal(facts.Label, "</script><i>\\\ufffd\x1b[2J&amp;");
    assert.ok("↳ <!--<script>" in facts);
    assert.equal(await viewer.search(name), "4 firings");
    assert.deepEqual(await viewer.texts("b"), []);
  }));

test("any bytes stay text as a program, a host, a type, a label and an error", () =>
  with_viewer(page, async (viewer) => {
    const text = bytes.toString();
    for (const selector of ["#program", "#row-names .rank small", "#verdict .alarm span"]) {
      assert.equal(await viewer.text(selector), text);
    }
    const edge = await viewer.tab.locator(".edge .line").first().boundingBox();
    await viewer.slide_to((await viewer.view()).from);
    await viewer.tab.mouse.move(edge.x + 14, edge.y + edge.height / 2);
    assert.deepEqual(await viewer.texts("#tooltip div"), [`${text} → ${text}`, text]);
    await viewer.click_firing(firings_of(trace).find((firing) => firing.node === name));
    assert.equal((await viewer.facts()).Label, text);
    assert.deepEqual(await viewer.texts("b, img"), []);
  }));

test("any bytes leave a still well-formed, and are its text", () =>
  with_tab(still, async (tab) => {
    const elements = await tab.$$eval("*", (all) => [
      ...new Set(all.map((each) => each.localName)),
    ]);
    assert.deepEqual(elements.sort(), ["g", "marker", "path", "rect", "style", "svg", "text"]);
    const error = await tab.locator(".advice.alarm").textContent();
    assert.equal(error, `${name}&amp;\\N]]>\ufffd????<!--<script><img src=x>'é`);
  }));
