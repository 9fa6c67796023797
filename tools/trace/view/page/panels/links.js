import { html } from "viewer/drawing/elements.js";
import { colour_of_firing } from "viewer/drawing/palette.js";
import { spell_tag } from "viewer/drawing/spelling.js";
import { label_of, node_of } from "viewer/model/firings.js";

/** A line that names a firing, and leads to it. */
export function firing_link(run, state, firing, figure) {
  const onclick = () => {
    state.select(firing);
    state.reveal(firing);
  };
  const detail = label_of(run, firing) || spell_tag(run, firing);
  return html(
    "button",
    { class: "link", onclick },
    html("i", { style: `background: ${colour_of_firing(run, firing, state.colouring)}` }),
    html("span", {}, node_of(run, firing).name, " ", html("small", {}, detail)),
    html("data", {}, figure),
  );
}
