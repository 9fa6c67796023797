// Transfers between ranks, and the links within a highlight.

import { ink } from "viewer/drawing/palette.js";
import { counted } from "viewer/drawing/spelling.js";
import { lights_token } from "viewer/model/highlights.js";
import { none, transfer_kinds } from "viewer/model/run.js";
import { first_over } from "viewer/model/series.js";

/** More arrows than this in view would hide the firings, so they are thinned out. */
const most_arrows = 160;

/** Each is `{left, arrived, from, to, is_loan}`, from one lane to another. */
class Arrows {
  constructor(arrows) {
    this.arrows = arrows.sort((one, other) => one.arrived - other.arrived);
    this.arrivals = arrows.map((arrow) => arrow.arrived);
    /** The first departure among each arrow and those after it, which is sorted too. */
    this.departures = arrows.map((arrow) => arrow.left);
    for (let place = arrows.length - 2; place >= 0; place--) {
      this.departures[place] = Math.min(this.departures[place], this.departures[place + 1]);
    }
  }

  /** `y_of(lane, other)` gives the side of a lane that faces the other. */
  draw(pen, scale, y_of, colour) {
    const first = first_over(this.arrivals, scale.from);
    const end = first_over(this.departures, scale.to);
    // With a power of two, the same arrows stay while the view moves.
    const stride = 2 ** Math.ceil(Math.log2(Math.max((end - first) / most_arrows, 1)));
    pen.strokeStyle = pen.fillStyle = colour;
    for (let place = Math.ceil(first / stride) * stride; place < end; place += stride) {
      const { left, arrived, from, to, is_loan } = this.arrows[place];
      pen.setLineDash(is_loan ? [3, 3] : []);
      draw_arrow(pen, [scale.x_of(left), y_of(from, to)], [scale.x_of(arrived), y_of(to, from)]);
    }
    pen.setLineDash([]);
    if (stride > 1) {
      draw_remark(pen, scale, `${counted(end - first, "arrow")}, 1 in ${stride} drawn`);
    }
  }
}

function draw_remark(pen, scale, text) {
  const left = scale.width - pen.measureText(text).width - 12;
  pen.fillStyle = ink.panel;
  pen.fillRect(left, 0, scale.width - left, 17);
  pen.fillStyle = ink.faint;
  pen.fillText(text, left + 6, 9);
}

function draw_arrow(pen, [from_x, from_y], [to_x, to_y]) {
  // Within a lane it is an arc, which neighbours do not need.
  const bow = from_y === to_y ? Math.min((to_x - from_x) / 2, 36) : 0;
  if (from_y === to_y && bow < 5) {
    return;
  }
  const [bend_x, bend_y] = [(from_x + to_x) / 2, (from_y + to_y) / 2 - bow];
  const angle = Math.atan2(to_y - bend_y, to_x - bend_x);
  pen.beginPath();
  pen.moveTo(from_x, from_y);
  pen.quadraticCurveTo(bend_x, bend_y, to_x, to_y);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(to_x, to_y);
  pen.lineTo(to_x - 7 * Math.cos(angle - 0.4), to_y - 7 * Math.sin(angle - 0.4));
  pen.lineTo(to_x - 7 * Math.cos(angle + 0.4), to_y - 7 * Math.sin(angle + 0.4));
  pen.fill();
}

/** An arrow joins the lanes of a token's maker and consumer, or else its ranks' first lanes. */
export function transfer_arrows(run) {
  const { firings, tokens, transfers } = run;
  const first_lanes = run.ranks.map((_, rank) => run.lanes.findIndex((lane) => lane.rank === rank));
  const carried = new Int32Array(transfers.length).fill(none);
  tokens.transfer.forEach((transfer, token) => transfer !== none && (carried[transfer] = token));
  const lane_on = (rank, firing) =>
    run.lanes[firings.lane[firing]]?.rank === rank ? firings.lane[firing] : first_lanes[rank];
  return new Arrows(
    Array.from(carried, (token, transfer) => ({
      left: transfers.left[transfer],
      arrived: transfers.arrived[transfer],
      from: lane_on(transfers.from[transfer], tokens.maker[token]),
      to: lane_on(transfers.to[transfer], tokens.consumer[token]),
      is_loan: transfer_kinds[transfers.kind[transfer]] !== "tokens",
    })),
  );
}

/** From each lit firing to the lit ones that follow from it. */
export function highlight_arrows(run, lit) {
  const { firings, tokens, path } = run;
  const links_within_lanes = lit.kind === "lineage" && lit.count < most_arrows / 2;
  const arrows = [];
  const link = (earlier, later) => {
    const [from, to] = [firings.lane[earlier], firings.lane[later]];
    if (from !== to || links_within_lanes) {
      arrows.push({ left: firings.end[earlier], arrived: firings.start[later], from, to });
    }
  };
  if (lit.kind === "path") {
    path.firing.subarray(1).forEach((firing, before) => link(path.firing[before], firing));
  } else {
    tokens.maker.forEach((maker, token) => {
      if (lights_token(run, lit, token)) {
        link(maker, tokens.consumer[token]);
      }
    });
  }
  return new Arrows(arrows);
}
