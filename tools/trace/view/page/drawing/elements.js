// The only ways in which the page makes elements. A text always becomes a text node, never markup.

function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      made[name] = value;
    } else {
      made.setAttribute(name, value);
    }
  }
  made.append(...children.filter((child) => child !== null));
  return made;
}

/** An attribute whose value is a function, such as `onclick`, is a handler. Null is no child. */
export function html(name, attributes, ...children) {
  return fill(document.createElement(name), attributes, children);
}

export function svg(name, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

export function by_id(id) {
  return document.getElementById(id);
}

/** A list of `[name, value]` pairs, without those whose value is empty. */
export function fact_list(facts) {
  const given = facts.filter(([, value]) => value !== "");
  return html(
    "dl",
    {},
    ...given.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}
