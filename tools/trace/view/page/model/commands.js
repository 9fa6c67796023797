// Questions about the commands of devices.
//
// A trace files a command under a rank, a node and an age, and not under a firing. The commands and
// firings that share those three are a job.

import { has_tag, lane_of } from "viewer/model/firings.js";
import { none } from "viewer/model/run.js";

// In the order of the trace format's numbers.
const actions = ["upload", "launch", "download", "fill"];
const queues = ["uploads", "launches", "downloads", "launches"];

export function action_of(run, command) {
  return actions[run.commands.action[command]];
}

export function queue_of(run, command) {
  return queues[run.commands.action[command]];
}

export function subject_of(run, command) {
  return run.device_subjects[run.commands.subject[command]];
}

export function device_of(run, command) {
  return run.devices[run.commands.device[command]];
}

/** Gives `commands` and `firings` a column `job`, which is none for a firing without commands. */
export function link_commands(run) {
  const { commands, firings } = run;
  const key_of = (rank, node, age) => (age * run.nodes.length + node) * run.ranks.length + rank;
  const jobs = new Map();
  commands.job = new Uint32Array(commands.length).map((_, command) => {
    const key = key_of(device_of(run, command).rank, commands.node[command], commands.age[command]);
    if (!jobs.has(key)) {
      jobs.set(key, jobs.size);
    }
    return jobs.get(key);
  });
  run.job_count = jobs.size;

  const users = new Set(commands.node);
  firings.job = new Int32Array(firings.length).fill(none);
  firings.node.forEach((node, firing) => {
    if (users.has(node) && has_tag(run, firing)) {
      const key = key_of(lane_of(run, firing).rank, node, firings.age[firing]);
      firings.job[firing] = jobs.get(key) ?? none;
    }
  });
}

/** A mask of the commands whose job has a lit firing. */
export function lit_commands(run, lit) {
  const is_lit = new Uint8Array(run.job_count);
  run.firings.job.forEach((job, firing) => {
    if (job !== none && lit.mask[firing] === 1) {
      is_lit[job] = 1;
    }
  });
  return new Uint8Array(run.commands.length).map((_, command) => is_lit[run.commands.job[command]]);
}

/** Marks the firings whose job has a command with a subject that passes `test`. */
export function mark_subjects(run, test, mask) {
  const subjects = run.device_subjects.map(test);
  const has_one = new Uint8Array(run.job_count);
  run.commands.job.forEach((job, command) => {
    has_one[job] |= subjects[run.commands.subject[command]];
  });
  run.firings.job.forEach((job, firing) => {
    if (job !== none && has_one[job] === 1) {
      mask[firing] = 1;
    }
  });
}

/** The firing of its job that is nearest to it in time. None if the trace has no such firing. */
export function firing_of_command(run, command) {
  const { job, start, end } = run.firings;
  const time = run.commands.start[command];
  const distance = (firing) => Math.max(start[firing] - time, time - end[firing], 0);
  let nearest = none;
  job.forEach((each, firing) => {
    const is_nearer = () => nearest === none || distance(firing) < distance(nearest);
    if (each === run.commands.job[command] && is_nearer()) {
      nearest = firing;
    }
  });
  return nearest;
}

/**
 * Sums up the commands that pass `test`, by node, action and subject. Returns `{first, count,
 * amount, time}` for each, in the order of their first commands.
 */
export function fold_commands(run, test) {
  const { node, action, subject, amount, duration } = run.commands;
  const sums = new Map();
  for (let command = 0; command < run.commands.length; command++) {
    if (test(command)) {
      const key = `${node[command]} ${action[command]} ${subject[command]}`;
      const sum = sums.get(key) ?? { first: command, count: 0, amount: 0, time: 0 };
      sum.count++;
      sum.amount += amount[command];
      sum.time += duration[command];
      sums.set(key, sum);
    }
  }
  return [...sums.values()];
}
