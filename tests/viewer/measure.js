// Prints how long the page of a long run takes to open, and its frames take while it is panned.
// From the checkout's root, after tools/check --full: node tests/viewer/measure.js [FIRINGS]

import { statSync } from "node:fs";
import { record_planted, view_of } from "./traces.js";
import { with_viewer } from "./viewer.js";

/** Pans to and fro by one event in each frame, and returns the times between frames. */
async function time_frames(count) {
  const timeline = document.querySelector("#timeline");
  const times = [];
  for (let frame = 0; frame <= count; frame++) {
    const deltaX = frame < count / 2 ? 4 : -4;
    timeline.dispatchEvent(new WheelEvent("wheel", { deltaX }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}

async function print_panning(viewer, situation) {
  await viewer.settle();
  const times = (await viewer.tab.evaluate(time_frames, 200)).sort((one, other) => one - other);
  const [p50, p95, max] = [99, 189, 199].map((place) => times[place].toFixed(1));
  console.log(`a frame, ${situation}: p50 ${p50} ms, p95 ${p95} ms, max ${max} ms`);
}

const page = view_of(record_planted("quick", Math.ceil((process.argv[2] ?? 1e6) / 3)));
await with_viewer(page, async (viewer) => {
  await viewer.settle();
  const opening = await viewer.tab.evaluate(() => performance.now());
  console.log((await viewer.texts("#figures li")).join(", "));
  console.log(`${(statSync(page).size / 1e6).toFixed(1)} MB, open in ${opening.toFixed(0)} ms`);

  await viewer.tab.keyboard.type("ww");
  await print_panning(viewer, "with half of the run in view");
  await viewer.tab.keyboard.type("c");
  await print_panning(viewer, "and the critical path lit");
  await viewer.tab.keyboard.type(`c${"w".repeat(20)}`);
  await print_panning(viewer, "close up");
});
