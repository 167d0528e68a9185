// The rows of html.sql. Names are those of the tables and views that they come from.
import { byId } from "./dom.js";

/**
 * @typedef {object} Overview
 * @property {string} version
 * @property {string} ignore
 * @property {{dump: string, path: string, filter: ?string, listings: number, event: ?string}[]} dumps
 * @property {number} is_posted Whether it is a posted report that shows only some of the code.
 * @property {Stated[]} stated
 * @property {Counts & Sizes} totals
 * @property {number} methods The rows that the list should have.
 * @property {number} listed Those that it has.
 * @property {number} unsized The changed pairs without a delta of size.
 * @property {number} real The pairs that the verdict calls really changed.
 * @property {number} equivalent
 * @property {{change: string, pairs: number, size_delta: ?number}[]} classes
 *
 * @typedef {Record<"pairs" | "same" | "changed" | "improved" | "regressed" | "added" | "removed" | "unknown"
 *   | `${"base" | "diff"}_only_${"files" | "methods"}`, number>} Counts
 * @typedef {Record<`${"base" | "diff" | "added" | "removed"}_size` | "size_delta" | "size_pct"
 *   | `${"" | "changed_"}perf_score_geomean_pct`, ?number>} Sizes
 * @typedef {{target: ?string, collection: ?string, metric: string} & Record<"base_total" | "diff_total" | "delta"
 *   | "improved" | "regressed" | "unchanged" | "contexts" | "missed", ?number>} Stated
 */

/**
 * @typedef {object} Method
 * @property {number} id Its place in the list, the most notable first.
 * @property {string} key
 * @property {string} name
 * @property {?string} base_name Only where it differs.
 * @property {?string} file
 * @property {?string} tier
 * @property {?string} variant The target, collection, job and so on, which tell equal names apart.
 * @property {string} status
 * @property {?string} change
 * @property {?string} proof
 * @property {number} is_trivial Whether only addresses, comments or noise differ.
 * @property {?number} base_size
 * @property {?number} diff_size
 * @property {?number} size_delta
 * @property {?number} size_pct
 * @property {?number} perf_score_delta
 * @property {?number} perf_score_pct
 * @property {?number} place Of its diff among all, from 1; null if there is no code to show.
 * @property {(Share | undefined)[]} [shares] For each side.
 *
 * @typedef {{profile: number, percent: ?number}} Share Of all samples in that profile.
 */

/**
 * @typedef {object} Profile
 * @property {number} profile
 * @property {string} dump
 * @property {string} source
 * @property {?number} method The hottest.
 * @property {?number} share
 * @property {?{method: number, seq: number, text: string, method_pct: ?number, profile_pct: ?number}} instruction
 */

/**
 * What the page shows above and beside a method's code.
 * @typedef {[id: number, kind: "finding" | "problem", text: string] | [id: number, kind: "diverges", seq: number]
 *   | [id: number, kind: "heat", heat: [side: number, first: number, last: number, percent: number]]} Note
 */

/** Each batch of code is a part too. @param {string} name @returns {Promise<any>} */
export async function readPart(name) {
  const value = JSON.parse(byId(`data-${name}`).textContent ?? "");
  if (!value.deflate) return value;
  const characters = atob(value.deflate);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {any[]} values @returns {Method} */
function methodOf([id, key, name, base_name, file, tier, variant, status, change, proof, is_trivial, ...figures]) {
  const [base_size, diff_size, size_delta, stated_pct, perf_score_delta, perf_score_pct, place] = figures;
  const size_pct = base_size && size_delta !== null ? (100 * size_delta) / base_size : stated_pct;
  return {
    id, key, name: name ?? "(no name)", base_name, file, tier, variant, status, change, proof, is_trivial,
    base_size, diff_size, size_delta, size_pct, perf_score_delta, perf_score_pct, place,
  };
}

async function readMethods() {
  const names = Array.from(document.querySelectorAll("[id^=data-methods-]"), (part) => part.id.slice("data-".length));
  const parts = await Promise.all(names.map(readPart));
  return parts.flat().map(methodOf).sort((a, b) => a.id - b.id);
}

/** @type {Overview} */
export const overview = await readPart("overview");
/** @type {Profile[]} */
export const profiles = await readPart("profiles");
/** @type {{firsts: number[], diffs: number, max_mb: number, is_cut_by_count: boolean}} */
export const batches = await readPart("batches");
export const methods = await readMethods();
export const methodsById = new Map(methods.map((method) => [method.id, method]));

for (const [id, side, profile, percent] of await readPart("shares")) {
  const method = methodsById.get(id);
  if (method) (method.shares ??= [])[side] = { profile, percent };
}

/** @param {Method} method */
export const isLeftOut = (method) => method.place !== null && method.place > batches.diffs;

/** The limit that diffs were left out for, and how to have them. */
export const WHY_LEFT_OUT =
  (batches.is_cut_by_count ? `The page was limited by --diffs ${batches.diffs}: raise that` : `The page is limited to ${batches.max_mb} MB: raise --max-mb`) +
  (batches.diffs ? ", or name methods with --match." : ".");

const METHODS_IN_NOTES = 2000;

/** @param {Method} method @returns {Promise<Note[]>} */
export async function readNotes(method) {
  /** @type {Note[]} */
  const notes = await readPart(`notes-${Math.floor(method.id / METHODS_IN_NOTES)}`);
  return notes.filter(([id]) => id === method.id);
}
