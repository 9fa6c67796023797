import { colour_of_firing, ink } from "viewer/drawing/palette.js";
import { spell_tag } from "viewer/drawing/spelling.js";
import { label_of, node_of, notes_of } from "viewer/model/firings.js";

const narrowest_with_notes = 7;
export const narrowest_with_text = 32;
/** The share of a lane's height that even the shortest firing gets. */
const lowest_bar = 0.3;

/** The pixels that a row's bars may take. */
export function band_of(row, scale) {
  const height = (row.bottom - row.top) * scale.height;
  const gap = Math.min(height * 0.15, row.kind === "lane" || row.queue ? 2 : 4);
  return { top: row.top * scale.height + gap, height: height - 2 * gap };
}

export function draw_dispatch({ pen, scale }, row) {
  const band = band_of(row, scale);
  const height = band.height * lowest_bar * 0.5;
  pen.fillStyle = ink.plain;
  row.dispatch.for_each_bar(scale, (_, true_left, right, fill) => {
    const left = Math.max(true_left, 0);
    const width = Math.min(right, scale.width) - left;
    pen.fillRect(left, band.top + band.height - height * fill, width, height * fill);
  });
}

/**
 * Calls `draw(item, bar)` with the `left`, `top`, `width` and `height` of each bar of a track. With
 * `is_lit`, even the shortest item gets one that can be seen.
 */
export function for_each_box(scale, row, track, is_lit, draw) {
  const band = band_of(row, scale);
  track.for_each_bar(scale, (item, true_left, true_right, fill) => {
    const left = Math.max(true_left, -1);
    const width = Math.min(true_right, scale.width + 1) - left;
    const height = is_lit ? band.height : band.height * Math.max(fill, lowest_bar);
    const parted_width = width > 4 ? width - 1 : Math.max(width, is_lit ? 2 : 1);
    draw(item, { left, top: band.top + band.height - height, width: parted_width, height });
  });
}

export function draw_bars({ run, pen, scale, colouring }, row, track, is_lit) {
  for_each_box(scale, row, track, is_lit, (item, bar) => {
    pen.fillStyle = row.kind === "credit" ? ink.credit : colour_of_firing(run, item, colouring);
    pen.fillRect(bar.left, bar.top, bar.width, bar.height);
    if (row.kind === "lane" && bar.width >= narrowest_with_notes) {
      draw_details({ run, pen, scale }, item, bar);
    }
  });
}

function draw_details({ run, pen, scale }, firing, bar) {
  const notes = notes_of(run, firing).filter(({ kind }) => kind !== "label" && kind !== "wait");
  const has_text = bar.width >= narrowest_with_text && bar.height >= 12;
  if (notes.length === 0 && !has_text) {
    return;
  }
  pen.save();
  pen.beginPath();
  pen.rect(bar.left, bar.top, bar.width, bar.height);
  pen.clip();
  notes.forEach((note) => draw_note(pen, scale, note, bar));
  if (has_text) {
    const texts = [node_of(run, firing).caption, spell_tag(run, firing), label_of(run, firing)];
    draw_texts(pen, texts, bar);
  }
  pen.restore();
}

/** In a tall bar, the first has a line to itself. */
export function draw_texts(pen, [name, ...details], bar) {
  const lines = bar.height >= 48 ? [[name], details] : [[name, ...details]];
  pen.fillStyle = ink.dark;
  lines.forEach((texts, line) => {
    const y = bar.top + Math.min(bar.height / 2, 11) + 14 * line;
    pen.fillText(fitted(pen, texts, bar.width - 6), Math.max(bar.left, 0) + 4, y);
  });
}

/** As many of `texts` as fit. */
function fitted(pen, texts, width) {
  const kept = texts.filter((text) => text !== "");
  while (kept.length > 0 && pen.measureText(kept.join(" · ")).width > width) {
    kept.pop();
  }
  return kept.join(" · ");
}

/** A span, or time without a processor, is a darker part of the bar's lower half. */
function draw_note(pen, scale, note, bar) {
  const left = Math.max(scale.x_of(note.start), bar.left);
  const width = Math.min(scale.x_of(note.end), bar.left + bar.width) - left;
  const height = Math.min(bar.height * 0.42, 18);
  const top = bar.top + bar.height - height;
  const text = note.kind === "span" ? note.text : note.kind;
  if (width < 1) {
    return;
  }
  pen.fillStyle = note.kind === "span" ? `${ink.dark}70` : `${ink.dark}b8`;
  pen.fillRect(left, top, Math.max(width - 1, 1), height);
  if (height >= 11 && pen.measureText(text).width < width - 8) {
    pen.fillStyle = ink.bright;
    pen.fillText(text, left + 4, top + height / 2 + 0.5);
  }
}
