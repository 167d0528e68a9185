// Which methods an address asks for.
import { isLeftOut, methods, methodsById, readPart } from "./data.js";
import { CLASSES, counted, signed } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Method } from "./data.js" */

/**
 * @typedef {object} Filter
 * @property {string} name Its name in the address.
 * @property {string} label
 * @property {(method: Method) => boolean} test
 * @property {Group} [group]
 * @property {boolean} [isUnknown] The address names something that the page does not have.
 *
 * @typedef {object} Group The methods that have an edit, an effect or the like.
 * @property {string} kind
 * @property {string} name
 * @property {Map<number, string | number>} details By id, in the order of the list: hunks, a delta, or words.
 */

/** @type {Record<string, {label: string, test: (method: Method) => boolean}>} */
export const KINDS = {
  changed: { label: "Changed", test: (method) => method.status === "changed" },
  real: { label: "Really changed", test: (method) => method.status === "changed" && method.change !== "unknown" && !method.is_trivial },
  larger: { label: "Larger", test: (method) => method.status === "changed" && (method.size_delta ?? 0) > 0 },
  smaller: { label: "Smaller", test: (method) => method.status === "changed" && (method.size_delta ?? 0) < 0 },
  "same-size": { label: "Changed, same size", test: (method) => method.status === "changed" && method.size_delta === 0 },
  unsized: { label: "Changed, size unknown", test: (method) => method.status === "changed" && method.size_delta === null },
  "score-worse": { label: "PerfScore worse", test: (method) => (method.perf_score_delta ?? 0) > 0 },
  "score-better": { label: "PerfScore better", test: (method) => (method.perf_score_delta ?? 0) < 0 },
  equivalent: { label: "Proved equivalent", test: (method) => method.proof === "equivalent" },
  added: { label: "Added", test: (method) => method.status === "added" },
  removed: { label: "Removed", test: (method) => method.status === "removed" },
  unknown: { label: "Not compared", test: (method) => method.status === "unknown" },
  same: { label: "Same, with samples", test: (method) => method.status === "same" },
  stated: { label: "Stated, without code", test: (method) => method.status === "stated" },
  "left-out": { label: "Diff left out", test: isLeftOut },
  "with-diff": { label: "With a diff in this page", test: (method) => method.place !== null && !isLeftOut(method) },
};

/** A signature may have hundreds of lines, so the address has its FNV-1a hash. @param {string} signature */
export function editKey(signature) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < signature.length; i++) hash = Math.imul(hash ^ signature.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

async function readGroups() {
  /** @type {{kind: string, name: string, ids: number[], details: (string | number)[]}[]} */
  const rows = await readPart("groups");
  /** @type {number[]} */
  const worstLoops = await readPart("worst-loops");
  const harmRanks = new Map(worstLoops.map((id, rank) => [id, rank]));
  return new Map(
    rows.map(({ kind, name, ids, details }) => {
      const members = ids.map((id, i) => /** @type {[number, string | number]} */ ([id, details[i]]));
      const rank = (/** @type {[number, string | number]} */ [id, detail]) =>
        typeof detail === "number" ? -Math.abs(detail) : name === "worse loops" ? (harmRanks.get(id) ?? 0) : 0;
      members.sort((a, b) => rank(a) - rank(b) || a[0] - b[0]);
      return [`${kind}=${kind === "edit" ? editKey(name) : name}`, { kind, name, details: new Map(members) }];
    }),
  );
}

const groups = await readGroups();

/** @param {string} kind @param {string} key @returns {Group | undefined} */
export const groupOf = (kind, key) => groups.get(`${kind}=${key}`);

/** What a method has of the thing that the group counts. @param {Group} group @param {Method} method */
export function detailOf({ kind, name, details }, method) {
  const detail = details.get(method.id);
  if (typeof detail === "number") return `${kind === "call" ? "calls of " : ""}${name}: ${signed(detail)}`;
  if (!detail || kind !== "edit") return detail;
  return `has the edit ${detail.includes(" ") ? counted(detail.split(" ").length, "time") : "once"}`;
}

/** @param {?number} least @param {?number} most */
export function rangeLabel(least, most) {
  if (least === null) return `${signed(most)} or less`;
  if (most === null) return `${signed(least)} and up`;
  return least === most ? signed(least) : `${signed(least)} to ${signed(most)}`;
}

/** @param {string} text @param {string[]} parts */
function hasInOrder(text, parts) {
  let from = 0;
  return parts.every((part) => {
    const found = text.indexOf(part, from);
    from = found + part.length;
    return found >= 0;
  });
}

/** Made at the first search. @type {Map<Method, string> | undefined} */
let searchTexts;

/** @param {Method} method */
const searchText = ({ key, name, base_name, file, tier, variant }) =>
  [key, key.includes(name) ? "" : name, base_name, file && key.startsWith(file) ? "" : file, tier, variant].join("\n").toLowerCase();

/** @typedef {(value: string) => Omit<Filter, "name"> | undefined} FilterMaker */

/** @param {string} kind @param {(name: string) => string} label @returns {FilterMaker} */
const groupFilter = (kind, label) => (key) => {
  const group = groupOf(kind, key);
  return group && { label: label(group.name), test: (method) => group.details.has(method.id), group };
};

/** @param {"file" | "variant"} field @param {string} title @returns {FilterMaker} */
const fieldFilter = (field, title) => (value) => {
  const test = (/** @type {Method} */ method) => method[field] === value;
  return methods.some(test) ? { label: `${title}: ${value}`, test } : undefined;
};

/** @type {Record<string, FilterMaker>} */
const FILTERS = {
  kind: (kind) => (Object.hasOwn(KINDS, kind) ? KINDS[kind] : undefined),
  change: (change) => (Object.hasOwn(CLASSES, change) ? { label: `Class: ${change}`, test: (method) => method.change === change } : undefined),
  file: fieldFilter("file", "File"),
  variant: fieldFilter("variant", "In"),
  bytes(range) {
    const ends = range.match(/^(-?\d+)?\.\.(-?\d+)?$/);
    if (!ends) return undefined;
    const [least, most] = ends.slice(1).map((end) => (end ? Number(end) : null));
    return {
      label: `${rangeLabel(least, most)} bytes`,
      test: ({ status, size_delta: delta }) => status === "changed" && delta !== null && delta >= (least ?? delta) && delta <= (most ?? delta),
    };
  },
  edit: groupFilter("edit", (signature) => `Edit: ${signature.replaceAll("\n", "; ")}`),
  call: groupFilter("call", (callee) => `Calls of ${callee}`),
  more: groupFilter("more", (effect) => `More: ${effect}`),
  fewer: groupFilter("fewer", (effect) => `Fewer: ${effect}`),
  with: groupFilter("with", (name) => `With ${name}`),
  q(query) {
    const words = (query.toLowerCase().match(/\S+/g) ?? []).map((word) => word.split("*"));
    const texts = (searchTexts ??= new Map(methods.map((method) => [method, searchText(method)])));
    return { label: `Search: ${query}`, test: (method) => words.every((parts) => hasInOrder(texts.get(method) ?? "", parts)) };
  },
};

const OTHER_NAMES = ["sort", "page", "view", "method", "nth", "at"];

/** @param {State} state @returns {State} */
export const withoutFilters = ({ sort, view }) => ({ sort, view });

/** @param {State} state @returns {Filter[]} */
export function filtersOf(state) {
  return Object.entries(state).flatMap(([name, value]) => {
    const isFilter = Object.hasOwn(FILTERS, name);
    if (value === undefined || OTHER_NAMES.includes(name) || (isFilter && !value)) return [];
    const filter = isFilter ? FILTERS[name](value) : undefined;
    return { name, ...(filter ?? { label: value ? `${name}: ${value}` : name, test: () => false, isUnknown: true }) };
  });
}

/** In the order of the first group among the filters, or else the most notable first. @param {Filter[]} filters */
export function methodsPassing(filters) {
  const group = filters.find((filter) => filter.group)?.group;
  const candidates = group ? Array.from(group.details.keys()).flatMap((id) => methodsById.get(id) ?? []) : methods;
  return candidates.filter((method) => filters.every((filter) => filter.test(method)));
}
