import { by_id, html } from "viewer/drawing/elements.js";

/** A press that moves fewer pixels than this is a click. */
const shortest_drag = 4;
const pixels_per_line = 16;

/** Shows lines of text beside the pointer, the first in bold. Without lines, hides them. */
export function show_tooltip(event, lines) {
  const tooltip = by_id("tooltip");
  tooltip.hidden = !lines;
  if (lines) {
    tooltip.replaceChildren(...lines.map((line) => html("div", {}, line)));
    const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 8);
    const top = Math.max(event.clientY - tooltip.offsetHeight - 12, 8);
    tooltip.style.translate = `${left}px ${top}px`;
  }
}

/**
 * Turns the pointer's events into `drag(dx, dy)`, `zoom(factor, point)`, `click(point)` and
 * `describe(point)`, which gives the lines of a tooltip. A point is `{x, y, target}`, in `surface`.
 */
export function follow_pointer(surface, { drag, zoom, click, describe }) {
  let press = null;
  const point_of = (event) => {
    const box = surface.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top, target: event.target };
  };

  surface.onpointerdown = (event) => {
    press = event.button === 0 ? { last: point_of(event), is_drag: false } : null;
  };
  surface.onpointermove = (event) => {
    const point = point_of(event);
    if (press === null || event.buttons === 0) {
      show_tooltip(event, describe?.(point));
      return;
    }
    const [dx, dy] = [point.x - press.last.x, point.y - press.last.y];
    if (press.is_drag || Math.hypot(dx, dy) >= shortest_drag) {
      press = { last: point, is_drag: true };
      surface.setPointerCapture(event.pointerId);
      show_tooltip(event);
      drag(dx, dy);
    }
  };
  surface.onpointerup = (event) => {
    if (press?.is_drag === false) {
      click?.(point_of(event));
    }
    press = null;
  };
  surface.onpointerleave = (event) => show_tooltip(event);
  surface.onwheel = (event) => {
    event.preventDefault();
    show_tooltip(event);
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : pixels_per_line;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      drag(-event.deltaX * unit, 0);
    } else {
      zoom(Math.exp((-event.deltaY * unit) / 300), point_of(event));
    }
  };
}
