// All that the reader has chosen is in the address, after the `#`. The page is drawn from that alone.
import { methods } from "./data.js";
import { element } from "./dom.js";

/** @import { Method } from "./data.js" */
/** @import { Child } from "./dom.js" */

/**
 * The names of filters.js, and `sort`, `page`, `view`, `method` (a method_key), `nth` (of those that share the key)
 * and `at` (an instruction, as in `diff:12`).
 * @typedef {Record<string, string | undefined>} State
 */

export const NO_METHOD = { method: undefined, nth: undefined, at: undefined };

/** @returns {State} */
export const currentState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {State} state */
export function addressOf(state) {
  const given = Object.entries(state).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${new URLSearchParams(given)}`;
}

/** @param {string} address */
export function visit(address, replaces = false) {
  if (address !== (location.hash || "#")) history[replaces ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("navigated"));
}

/** @param {State} changes */
export const change = (changes, replaces = false) => visit(addressOf({ ...currentState(), ...changes }), replaces);

/** @param {string} classes @param {State} state @param {Child[]} children */
export function link(classes, state, ...children) {
  const node = element("a", classes, ...children);
  node.href = addressOf(state);
  return node;
}

/** A link from a count to its methods. It drops all other filters, so that the count holds. @type {typeof link} */
export const countLink = (classes, state, ...children) => link(`count ${classes}`, state, ...children);

/** Has the links that are already drawn keep the reader's choice of view. */
export function carryView() {
  for (const node of document.querySelectorAll("a")) {
    node.href = addressOf({ ...Object.fromEntries(new URLSearchParams(node.hash.slice(1))), view: currentState().view });
  }
}

/** A key is unique on its side, but a removed method may have the one that another has on the diff side. */
const methodsByKey = Map.groupBy(methods, (method) => method.key);

/** @param {Method} method @returns {State} */
export function stateOfMethod(method) {
  const place = methodsByKey.get(method.key)?.indexOf(method);
  return { method: method.key, nth: place ? String(place + 1) : undefined, at: undefined };
}

/** @param {State} state @returns {Method | undefined} */
export const methodOfState = (state) => methodsByKey.get(state.method ?? "")?.[Number(state.nth ?? 1) - 1];
