import { has_tag, outcome_of } from "viewer/model/firings.js";

// Neighbours differ clearly, and red is kept for failures and dropped items.
const age_hues = ["#5aa9ff", "#4fd6c0", "#a3dd5f", "#ffd24d", "#ff9f5a", "#f783c0", "#b692ff"];
const node_hues = [
  "#5aa9ff",
  "#ffd24d",
  "#4fd6c0",
  "#f783c0",
  "#b692ff",
  "#a3dd5f",
  "#ff9f5a",
  "#7fdcf5",
  "#d3b08a",
  "#c9d2e6",
];

/** The colours that a canvas cannot take from the style sheet. */
export const ink = {
  panel: "#131926",
  lane: "#192133",
  grid: "#27314a",
  faint: "#8b98b5",
  bright: "#f1f5ff",
  dark: "#0b0f18",
  plain: "#667390",
  alarm: "#ff5c69",
  credit: "#c79a3a",
  flight: "#5aa9ff",
};

/** By the sort of an incident. */
export const incident_inks = {
  late: "#ffd24d",
  dropped: ink.alarm,
  missed: "#c9d2e6",
  failed: ink.alarm,
  fallback: "#b692ff",
};

/** By the action of a device's command. A launch has the colour of its age or node. */
export const command_inks = { upload: "#bfe9f7", download: "#d3b08a", fill: ink.plain };

export const canvas_font = '11px Inter, system-ui, "Liberation Sans", sans-serif';

export function colour_of_age(age) {
  return age_hues[age % age_hues.length];
}

export function colour_of_node(node) {
  return node_hues[node % node_hues.length];
}

export function colour_of_firing(run, firing, colouring) {
  const outcome = outcome_of(run, firing);
  if (outcome === "threw") {
    return ink.alarm;
  }
  if (outcome !== "returned" && (has_tag(run, firing) || colouring === "age")) {
    return ink.plain;
  }
  const { age, node } = run.firings;
  return colouring === "age" ? colour_of_age(age[firing]) : colour_of_node(node[firing]);
}
