// Reads the run that page_facts.cpp and page_tables.cpp have put into the page.
//
// A table is an object of typed arrays, one for each column, and its `length`. A firing, a token or
// a note is a row's number. Times are nanoseconds.

/** Stands for no row. */
export const none = -1;

// In the order of the trace format's numbers.
export const outcomes = [
  "returned",
  "threw",
  "ran out",
  "discarded",
  "bypassed",
  "absent",
  "opened",
  "finished",
];
export const note_kinds = ["label", "span", "wait", "blocked", "preempted", "recovery"];
export const transfer_kinds = ["tokens", "loan", "repayment"];
export const gaps = ["discarded", "bypassed", "absent"];

function decode(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) {
    bytes[place] = text.charCodeAt(place);
  }
  return new globalThis[script.dataset.array](bytes.buffer);
}

function read_tables() {
  const tables = {};
  for (const script of document.querySelectorAll("script[data-column]")) {
    const [table, name] = script.dataset.column.split(".");
    const column = decode(script);
    tables[table] = { ...tables[table], [name]: column, length: column.length };
    script.remove();
  }
  return tables;
}

function read_json(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** Such columns are stored with 0 for none. */
function from_zero(column) {
  return new Int32Array(column).map((row) => row - 1);
}

/** Where each group of rows begins, and last where all end. */
function offsets_of(counts) {
  const offsets = new Uint32Array(counts.length + 1);
  counts.forEach((count, group) => (offsets[group + 1] = offsets[group] + count));
  return offsets;
}

function count_by_firing(run, column) {
  const counts = new Uint32Array(run.firings.length);
  for (const firing of column) {
    if (firing !== none) {
      counts[firing]++;
    }
  }
  return counts;
}

function link_firings(run) {
  const { firings } = run;
  firings.end = new Float64Array(firings.start).map((start, row) => start + firings.duration[row]);
  firings.context = from_zero(firings.context);
  firings.first_input = offsets_of(firings.inputs);
  firings.first_note = offsets_of(count_by_firing(run, run.notes.firing));
  firings.lane = new Uint32Array(firings.length);
  run.lanes.forEach((lane, number) => firings.lane.fill(number, lane.first, lane.end));
}

/** `run.outputs` lists the tokens by maker, from each firing's `first_output` on. */
function link_tokens(run) {
  const { firings, tokens } = run;
  tokens.maker = from_zero(tokens.maker);
  tokens.transfer = from_zero(tokens.transfer);
  tokens.consumer = new Uint32Array(tokens.length);
  for (let firing = 0; firing < firings.length; firing++) {
    tokens.consumer.fill(firing, firings.first_input[firing], firings.first_input[firing + 1]);
  }

  firings.first_output = offsets_of(count_by_firing(run, tokens.maker));
  const free_places = firings.first_output.slice();
  run.outputs = new Uint32Array(tokens.length);
  tokens.maker.forEach((maker, token) => {
    if (maker !== none) {
      run.outputs[free_places[maker]++] = token;
    }
  });
}

export function read_run() {
  const run = { ...read_json("facts"), ...read_tables(), texts: read_json("texts") };
  link_firings(run);
  link_tokens(run);
  return run;
}
