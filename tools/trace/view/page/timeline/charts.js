// The two charts under the timeline. Each is scaled to its peak in view, which no zoom hides.

import { by_id } from "viewer/drawing/elements.js";
import { colour_of_age, ink } from "viewer/drawing/palette.js";
import { counted, spell_count, spell_time } from "viewer/drawing/spelling.js";
import { count_in_flight } from "viewer/model/flight.js";
import { none } from "viewer/model/run.js";
import { first_over, Series } from "viewer/model/series.js";
import { draw_grid, show_strip } from "viewer/timeline/strip.js";

const headroom = 10;

/** The largest point between two pixels. With `holds`, a value lasts until the next one. */
function peak_between(series, scale, left, right, holds = false) {
  const next = first_over(series.times, scale.time_at(left));
  const first = holds ? Math.max(next - 1, 0) : next;
  const end = first_over(series.times, scale.time_at(right));
  return first < end ? series.peak(first, end) : none;
}

/** All points in view, or if they outnumber the pixels, the largest in each of those. */
function visible_points(series, scale) {
  const first = first_over(series.times, scale.time_at(-1));
  const length = first_over(series.times, scale.to) - first;
  if (length <= scale.width) {
    return Array.from({ length }, (_, point) => first + point);
  }
  const peaks = Array.from({ length: scale.width }, (_, x) =>
    peak_between(series, scale, x, x + 1),
  );
  return peaks.filter((point) => point !== none);
}

/** Each age stands where it left its last sink. */
export function show_latency(run, state) {
  const { end, latency, last } = run.passages;
  const series = new Series(end, latency);
  const passage_at = ({ x }, scale) => peak_between(series, scale, x - 4, x + 4);
  show_strip("latency", state, {
    members: ["lit"],
    draw: (pen, scale) => draw_latency({ run, pen, scale, lit: state.lit }, series),
    click(point, scale) {
      const passage = passage_at(point, scale);
      if (passage !== none) {
        state.select(last[passage]);
      }
    },
    describe(point, scale) {
      const passage = passage_at(point, scale);
      return passage === none
        ? null
        : [
            `age ${run.firings.age[last[passage]]}`,
            `${spell_time(latency[passage])} from source to sink`,
          ];
    },
  });
}

function draw_latency({ run, pen, scale, lit }, series) {
  const peak = series.values[peak_between(series, scale, -1, scale.width + 1)] ?? 0;
  const y_of = (latency) => scale.height - ((scale.height - headroom) * latency) / (peak || 1);
  by_id("latency-peak").textContent = peak > 0 ? `up to ${spell_time(peak)}` : "no age ends here";
  draw_grid(pen, scale);
  for (const passage of visible_points(series, scale)) {
    const last = run.passages.last[passage];
    const [x, y] = [Math.floor(scale.x_of(series.times[passage])), y_of(series.values[passage])];
    const is_dimmed = lit !== null && lit.mask[last] === 0;
    const colour =
      run.passages.length > scale.width ? ink.flight : colour_of_age(run.firings.age[last]);
    pen.fillStyle = colour + (is_dimmed ? "20" : "70");
    pen.fillRect(x, y, 1, scale.height - y);
    pen.fillStyle = colour + (is_dimmed ? "50" : "");
    pen.fillRect(x - 2, y - 2, 5, 5);
  }
  if (peak > 0) {
    const y = Math.round(y_of(run.latency.p50));
    pen.fillStyle = `${ink.faint}80`;
    pen.fillRect(0, y, scale.width, 1);
    pen.fillStyle = ink.faint;
    pen.fillText("p50", 2, y < 2 * headroom ? y + 8 : y - 6);
  }
}

export function show_flight(run, state) {
  const series = count_in_flight(run);
  const most_between = (scale, left, right) =>
    series.values[peak_between(series, scale, left, right, true)] ?? 0;
  show_strip("flight", state, {
    draw(pen, scale) {
      const peak = most_between(scale, 0, scale.width);
      by_id("flight-peak").textContent = `up to ${spell_count(peak)}`;
      draw_grid(pen, scale);
      for (let x = 0; x < scale.width; x++) {
        const height = ((scale.height - headroom) * most_between(scale, x, x + 1)) / (peak || 1);
        pen.fillStyle = `${ink.flight}48`;
        pen.fillRect(x, scale.height - height, 1, height);
        pen.fillStyle = ink.flight;
        pen.fillRect(x, scale.height - height, 1, 1.5);
      }
    },
    click: ({ x }, scale) => state.change({ now: scale.time_at(x) }),
    describe: ({ x }, scale) => [`${counted(most_between(scale, x, x + 1), "token")} in flight`],
  });
}
