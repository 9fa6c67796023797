import { lineage_of } from "viewer/model/highlights.js";
import { none } from "viewer/model/run.js";
import { search } from "viewer/model/search.js";

const shortest_view = 100;

export function clamp(value, lowest, highest) {
  return Math.min(Math.max(value, lowest), highest);
}

/** Ages tell firings apart unless there is only one, or each is thinner than a pixel. */
function clearest_colouring(run) {
  const ages = run.passages.length;
  return ages > 1 && ages <= 500 ? "age" : "node";
}

/** What the user has chosen. Views draw from it, and never call one another. */
export class State {
  #run;
  #watchers = [];
  #due = new Set();

  constructor(run) {
    this.#run = run;
    this.whole = { from: run.start, to: Math.max(run.end, run.start + shortest_view) };
    /** The time that the timeline shows. */
    this.view = this.whole;
    /** The moment that the graph shows. */
    this.now = run.ending?.stalls.length ? run.end : Math.round((run.start + run.end) / 2);
    this.playing = false;
    this.colouring = clearest_colouring(run);
    /** The firing in the inspector. */
    this.selected = none;
    /** The highlight, if there is one. */
    this.lit = null;
    /** What is in the search box. */
    this.query = "";
  }

  /** Calls `draw` in the next frame, and in each frame after one of `members` has changed. */
  watch(members, draw) {
    this.#watchers.push({ members, draw });
    this.#schedule(draw);
  }

  change(changes) {
    Object.assign(this, changes);
    for (const { members, draw } of this.#watchers) {
      if (members.some((member) => member in changes)) {
        this.#schedule(draw);
      }
    }
  }

  /** Keeps the view within the run. */
  look_at(from, length) {
    const kept = clamp(length, shortest_view, this.whole.to - this.whole.from);
    const start = clamp(from, this.whole.from, this.whole.to - kept);
    this.change({ view: { from: start, to: start + kept } });
  }

  /** The time at `share` of the view's width stays where it is. */
  zoom(factor, share) {
    const length = this.view.to - this.view.from;
    const zoomed = Math.max(length / factor, shortest_view);
    this.look_at(this.view.from + (length - zoomed) * share, zoomed);
  }

  pan(share) {
    const length = this.view.to - this.view.from;
    this.look_at(this.view.from + length * share, length);
  }

  /** Inspects a firing, moves the slider into it, and lights its lineage. */
  select(firing, lit = lineage_of(this.#run, firing)) {
    const { start, end } = this.#run.firings;
    const now = Math.floor((start[firing] + end[firing]) / 2);
    this.change({ selected: firing, lit, now, playing: false });
    if (lit.kind !== "search") {
      this.change({ query: "" });
    }
  }

  /** Pans and zooms no more than it takes to make a firing easy to see. */
  reveal(firing) {
    const { start, end, duration } = this.#run.firings;
    const length = Math.min(this.view.to - this.view.from, Math.max(duration[firing], 50) * 200);
    const is_inside = start[firing] >= this.view.from && end[firing] <= this.view.to;
    if (!is_inside || length < this.view.to - this.view.from) {
      const shown = Math.max(length, duration[firing] * 1.5);
      this.look_at((start[firing] + end[firing] - shown) / 2, shown);
    }
  }

  /** With null, all is lit alike. */
  light(lit, query = "") {
    this.change({ lit, query, selected: none });
  }

  /** As if it had been searched for. */
  light_age(age) {
    const query = `age ${age}`;
    this.light(search(this.#run, query), query);
  }

  #schedule(draw) {
    if (this.#due.size === 0) {
      requestAnimationFrame(() => {
        const due = this.#due;
        this.#due = new Set();
        due.forEach((each) => each());
      });
    }
    this.#due.add(draw);
  }
}
