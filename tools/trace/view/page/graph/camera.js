import { by_id } from "viewer/drawing/elements.js";

const margin = 30;
const largest_fit = 1.45;

/** Fits the graph into its panel, and gives the gestures that zoom and pan it. */
export function camera_gestures(run) {
  const surface = by_id("graph");
  const camera = { x: 0, y: 0, scale: 1 };
  const move = (changes) => {
    const { x, y, scale } = Object.assign(camera, changes);
    by_id("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  };
  const fit = () => {
    const panel = surface.getBoundingClientRect();
    const { width, height } = run.graph;
    const scale = Math.min(
      panel.width / (width + 2 * margin),
      panel.height / (height + 2 * margin),
      largest_fit,
    );
    move({ x: (panel.width - width * scale) / 2, y: (panel.height - height * scale) / 2, scale });
  };

  // A flat graph leaves more of the window to the timeline.
  const fitted = `${(75 * run.graph.height) / (run.graph.width + 2 * margin)}vw`;
  const panel_height = `calc(min(${fitted}, ${run.graph.height * largest_fit}px) + 170px)`;
  document.body.style.setProperty("--graph-height", panel_height);
  new ResizeObserver(fit).observe(surface.parentElement);
  surface.ondblclick = fit;
  return {
    drag: (dx, dy) => move({ x: camera.x + dx, y: camera.y + dy }),
    zoom: (factor, { x, y }) =>
      move({
        x: x + (camera.x - x) * factor,
        y: y + (camera.y - y) * factor,
        scale: camera.scale * factor,
      }),
  };
}
