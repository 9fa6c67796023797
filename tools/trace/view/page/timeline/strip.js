// What the canvases that share the time axis have in common.

import { by_id } from "viewer/drawing/elements.js";
import { canvas_font, ink } from "viewer/drawing/palette.js";
import { follow_pointer } from "viewer/drawing/pointer.js";

const closest_ticks = 110;

/** Converts between times and a strip's pixels. */
class Scale {
  constructor({ from, to }, canvas) {
    this.from = from;
    this.to = to;
    this.width = Math.max(canvas.clientWidth, 1);
    this.height = canvas.clientHeight;
    this.per_pixel = (to - from) / this.width;
  }

  x_of(time) {
    return (time - this.from) / this.per_pixel;
  }

  time_at(x) {
    return this.from + x * this.per_pixel;
  }

  /** Round times in view, and the step between them. */
  ticks() {
    const least = Math.max(closest_ticks * this.per_pixel, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
    const first = Math.ceil(this.from / step);
    const length = Math.floor(this.to / step) - first + 1;
    return { step, times: Array.from({ length }, (_, tick) => (first + tick) * step) };
  }
}

function clear(canvas, scale) {
  const width = Math.round(scale.width * devicePixelRatio);
  const height = Math.round(scale.height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = canvas_font;
  pen.textBaseline = "middle";
  return pen;
}

export function draw_grid(pen, scale) {
  pen.fillStyle = ink.grid;
  for (const time of scale.ticks().times) {
    pen.fillRect(Math.round(scale.x_of(time)), 0, 1, scale.height);
  }
}

/**
 * Calls `draw(pen, scale)` whenever the view, the canvas's size or one of the state's `members`
 * changes. The pointer zooms and pans, and `click` and `describe` get its point and the scale.
 */
export function show_strip(id, state, { members = [], draw, click, describe }) {
  const canvas = by_id(id);
  const scale = () => new Scale(state.view, canvas);
  state.watch(["view", ...members], () => draw(clear(canvas, scale()), scale()));
  new ResizeObserver(() => state.change({ view: state.view })).observe(canvas);
  follow_pointer(canvas, {
    drag: (dx) => state.pan(-dx / canvas.clientWidth),
    zoom: (factor, { x }) => state.zoom(factor, x / canvas.clientWidth),
    click: (point) => click(point, scale()),
    describe: (point) => describe?.(point, scale()),
  });
}
