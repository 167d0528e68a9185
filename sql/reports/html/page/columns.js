// The columns of the list of methods: their cells, and how each sorts.
import { isLeftOut, methods, profiles } from "./data.js";
import { element, heatCell } from "./dom.js";
import { CLASSES, STATUSES, UNKNOWN, dotted, number, share, signed, signedPercent, signedScore, trend } from "./words.js";

/** @import { Method } from "./data.js" */

/**
 * @typedef {object} Column
 * @property {string} key Its name in the address.
 * @property {string} title
 * @property {(method: Method) => string | number | null} value
 * @property {(method: Method) => HTMLElement} [cell] The list itself makes the name's, which is a link.
 * @property {(method: Method) => number} [section] Values are compared only within one.
 * @property {boolean} [isText]
 */

/** @param {Method} method */
export const origin = (method) => dotted(method.file, method.tier, method.variant);

/** @param {Method} method */
export const classOf = (method) => method.change ?? method.status;

/** @param {Method} method */
export const meaningOf = (method) => (method.change ? CLASSES[method.change] : STATUSES[method.status]);

/** @param {Method} method */
function changeCell(method) {
  const cell = element(
    "td", "change", classOf(method),
    method.proof === "equivalent" && element("small", "", "equivalent"),
    method.proof === "diverges" && element("small", "worse", "diverges"),
    method.status === "stated" && element("small", "", "no code shown"),
    isLeftOut(method) && element("small", "left-out", "diff left out"),
  );
  cell.title = meaningOf(method);
  return cell;
}

/**
 * @param {"base_size" | "diff_size" | "size_delta" | "size_pct" | "perf_score_delta" | "perf_score_pct"} key
 * @param {string} title
 * @param {(value: ?number) => string} format
 * @returns {Column}
 */
function numberColumn(key, title, format) {
  const cell = (/** @type {Method} */ method) => element("td", `number ${format === number ? "" : trend(method[key])}`, format(method[key]));
  return { key, title, value: (method) => method[key], cell };
}

/** @param {Method} method @param {number} side */
export const profileOf = (method, side) => profiles.find(({ profile }) => profile === method.shares?.[side]?.profile);

/** @param {string} key @param {string} title @param {number} side @returns {Column} */
function heatColumn(key, title, side) {
  const value = (/** @type {Method} */ method) => method.shares?.[side]?.percent ?? null;
  function cell(/** @type {Method} */ method) {
    const node = heatCell(value(method), value(method) === null ? UNKNOWN : share(value(method)));
    if (value(method) !== null) node.title = `of the samples in ${profileOf(method, side)?.source}`;
    return node;
  }
  return { key, title, value, cell, section: (method) => method.shares?.[side]?.profile ?? 0 };
}

/** @type {Column[]} */
const ALL_COLUMNS = [
  { key: "name", title: "Method", value: (method) => method.name, isText: true },
  { key: "change", title: "Change", value: classOf, cell: changeCell, isText: true },
  heatColumn("base_heat", "Base heat", 0),
  heatColumn("diff_heat", "Diff heat", 1),
  numberColumn("base_size", "Base size", number),
  numberColumn("diff_size", "Diff size", number),
  numberColumn("size_delta", "Δ\u00a0bytes", signed),
  numberColumn("size_pct", "Δ\u00a0size\u00a0%", signedPercent),
  numberColumn("perf_score_delta", "Δ\u00a0PerfScore", signedScore),
  numberColumn("perf_score_pct", "Δ\u00a0PerfScore %", signedPercent),
];

export const COLUMNS = ALL_COLUMNS.filter((column) => methods.some((method) => column.value(method) !== null));

/** @param {string | undefined} sort A column's key, after a minus if it is to descend. */
export function orderOf(sort) {
  const column = COLUMNS.find(({ key }) => sort === key || sort === `-${key}`);
  return column && { column, direction: sort === column.key ? 1 : -1 };
}

/** Unknown figures come last in either direction. @param {Method[]} rows @param {Column} column @param {number} direction */
export function sortRows(rows, { value, section }, direction) {
  rows.sort((a, b) => {
    const [x, y] = [value(a), value(b)];
    if (x === null || y === null) return Number(x === null) - Number(y === null);
    return (section ? section(a) - section(b) : 0) || direction * (Number(x > y) - Number(x < y));
  });
}
