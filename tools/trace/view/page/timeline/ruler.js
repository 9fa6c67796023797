import { ink } from "viewer/drawing/palette.js";
import { spell_time } from "viewer/drawing/spelling.js";
import { draw_grid, show_strip } from "viewer/timeline/strip.js";

const widest_tick = 60;

export function show_ruler(state) {
  show_strip("ruler", state, {
    draw(pen, scale) {
      const { step, times } = scale.ticks();
      draw_grid(pen, scale);
      pen.fillStyle = ink.faint;
      for (const time of times.filter((each) => scale.x_of(each) < scale.width - widest_tick)) {
        pen.fillText(spell_time(time, step), scale.x_of(time) + 5, scale.height / 2);
      }
    },
    click: ({ x }, scale) => state.change({ now: scale.time_at(x) }),
  });
}
