import assert from "node:assert/strict";
import { test } from "node:test";
import { with_tab } from "./browser.js";
import { cut_before_events, record_planted, summary_of, view_of } from "./traces.js";

/** The shapes and texts of a still, each with its `fill` and its `width`. */
function elements_of(tab) {
  return tab.$$eval("rect, text", (all) =>
    all.map((element) => ({
      text: element.textContent,
      fill: element.getAttribute("fill"),
      width: element.getBBox().width,
      is_bar: element.parentElement.hasAttribute("shape-rendering"),
    })),
  );
}

test("a still has the bottleneck in words, darkest in the graph and widest in the timeline", () => {
  const trace = record_planted("slow-stage", 40);
  return with_tab(view_of(trace, "svg"), async (tab) => {
    const finding = await tab.locator(".finding").allTextContents();
    assert.equal(finding.join(" "), summary_of(trace).bottleneck.finding);

    // A name follows its box in the graph, and its swatch in the legend.
    const elements = await elements_of(tab);
    const box_of = (name) => elements[elements.findIndex(({ text }) => text === name) - 1];
    const swatch_of = (name) => elements[elements.findLastIndex(({ text }) => text === name) - 1];
    const green_of = (name) => parseInt(box_of(name).fill.slice(3, 5), 16);
    const width_of = (name) =>
      elements
        .filter(({ is_bar, fill }) => is_bar && fill === swatch_of(name).fill)
        .reduce((sum, bar) => sum + bar.width, 0);
    assert.ok(green_of("track") < green_of("work"));
    assert.ok(width_of("track") > width_of("work"));
  });
});

test("the still of a killed run says so, and has only finite numbers", () =>
  with_tab(view_of(cut_before_events(record_planted("plain", 2)), "svg"), async (tab) => {
    assert.match(await tab.locator(".advice.alarm").textContent(), /ends before the run does/);
    assert.doesNotMatch(await tab.content(), /\b(nan|inf)\b/);
  }));
