// The slider spans the timeline's view, so zooming in is also slow motion.

import { by_id } from "viewer/drawing/elements.js";
import { spell_time } from "viewer/drawing/spelling.js";

const milliseconds_per_view = 24_000;

export function show_player(state) {
  const slider = by_id("slider");
  slider.oninput = () => state.change({ now: slider.valueAsNumber, playing: false });
  by_id("play").onclick = () => state.change({ playing: !state.playing });

  state.watch(["now", "view"], () => {
    const { from, to } = state.view;
    const share = (state.now - from) / (to - from);
    Object.assign(slider, { min: Math.round(from), max: Math.round(to), value: state.now });
    by_id("now").value = spell_time(state.now, (to - from) / 500);
    by_id("playhead").style.left = `${100 * share}%`;
    by_id("playhead").hidden = share < 0 || share > 1;
  });

  let last_frame = null;
  state.watch(["playing", "now"], () => {
    by_id("play").textContent = state.playing ? "Pause" : "Play";
    if (state.playing) {
      advance(state, performance.now() - (last_frame ?? performance.now()));
    }
    last_frame = state.playing ? performance.now() : null;
  });
}

function advance(state, milliseconds) {
  const { from, to } = state.view;
  const now = state.now + ((to - from) * milliseconds) / milliseconds_per_view;
  state.change({ now: now < from || now > to ? from : now });
}
