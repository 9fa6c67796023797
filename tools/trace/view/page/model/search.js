import { mark_subjects } from "viewer/model/commands.js";
import { has_tag } from "viewer/model/firings.js";
import { highlight_of } from "viewer/model/highlights.js";
import { none } from "viewer/model/run.js";

const tag_pattern = /^(?:age\s*)?(\d+)((?:\s*\[\s*\d+\s*\])*)$/;

function mask_where(run, test) {
  return new Uint8Array(run.firings.length).map((_, firing) => test(firing));
}

/** An age alone finds all of its firings. With indices, it finds those of exactly that tag. */
function match_tag(run, age, indices) {
  const { firings } = run;
  const has_indices = (firing) => {
    let inner = firing;
    for (let depth = indices.length - 1; depth >= 0; depth--) {
      if (firings.context[inner] === none || firings.index[inner] !== indices[depth]) {
        return false;
      }
      inner = firings.context[inner];
    }
    return indices.length === 0 || firings.context[inner] === none;
  };
  return mask_where(
    run,
    (firing) => firings.age[firing] === age && has_tag(run, firing) && has_indices(firing),
  );
}

function match_text(run, wanted) {
  const holds = (text) => text.toLowerCase().includes(wanted);
  const nodes = run.nodes.map((node) => holds(node.name));
  const texts = run.texts.map(holds);
  const mask = mask_where(run, (firing) => nodes[run.firings.node[firing]]);
  run.notes.firing.forEach((firing, note) => {
    if (texts[run.notes.text[note]]) {
      mask[firing] = 1;
    }
  });
  mark_subjects(run, holds, mask);
  return mask;
}

/**
 * Finds a tag, or else a part of a label or of the name of a node, a span, or a device's kernel or
 * port. Null for no query. The highlight of a tag has its `age`.
 */
export function search(run, query) {
  const wanted = query.trim().toLowerCase();
  if (wanted === "") {
    return null;
  }
  const tag = tag_pattern.exec(wanted);
  const indices = (tag?.[2].match(/\d+/g) ?? []).map(Number);
  const age = tag ? Number(tag[1]) : none;
  const mask = tag ? match_tag(run, age, indices) : match_text(run, wanted);
  return { ...highlight_of("search", mask), age };
}

/** The lit firing that starts next after `current`, going round to the first. */
export function next_match(run, lit, current) {
  const { start } = run.firings;
  const precedes = (one, other) => other === none || (start[one] - start[other] || one - other) < 0;
  let first = none;
  let next = none;
  lit.mask.forEach((is_lit, firing) => {
    if (is_lit && precedes(firing, first)) {
      first = firing;
    }
    if (is_lit && current !== none && precedes(current, firing) && precedes(firing, next)) {
      next = firing;
    }
  });
  return next === none ? first : next;
}
