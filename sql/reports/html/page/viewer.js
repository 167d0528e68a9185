// The dialog that shows one method: its figures, its findings and its diff.
import { change, currentState, link, methodOfState, stateOfMethod } from "./address.js";
import { classOf, meaningOf, origin, profileOf } from "./columns.js";
import { WHY_LEFT_OUT, isLeftOut, overview, readNotes } from "./data.js";
import { diffTable, rowsToShow, stretchesOf } from "./diff.js";
import { button, byId, element, fill, find } from "./dom.js";
import { findEdits, nextMark, scroller } from "./edit_keys.js";
import { detailOf, withoutFilters } from "./filters.js";
import { readRows, unifiedText } from "./lines.js";
import { list, pageOf } from "./list.js";
import { number, share, signed, signedPercent, signedScore, trend } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Method, Note } from "./data.js" */
/** @import { Heat, Listing } from "./diff.js" */
/** @import { Child } from "./dom.js" */

export const dialog = find("viewer", HTMLDialogElement);
export const narrowScreen = matchMedia("(max-width: 900px)");

/** What is shown, or was last. `visit` counts the openings, since one may overtake another that is still unpacking. */
export const viewer = { method: /** @type {Method | undefined} */ (undefined), listing: /** @type {?Listing} */ (null), visit: 0 };

const prefersUnified = () => currentState().view === "unified" || (currentState().view !== "split" && narrowScreen.matches);

/** @param {string} text @param {?number} delta */
const fact = (text, delta = null) => element("span", trend(delta), text);

/** @param {Method} method */
function figuresOf(method) {
  const { base_size, diff_size, size_delta, perf_score_delta } = method;
  const sizes = method.status === "added" ? [diff_size] : method.status === "removed" ? [base_size] : [base_size, diff_size];
  return [
    (base_size ?? diff_size) !== null && fact(`${sizes.map(number).join(" → ")} bytes`),
    Boolean(size_delta) && fact(`${signed(size_delta)} (${signedPercent(method.size_pct)})`, size_delta),
    Boolean(perf_score_delta) && fact(`PerfScore ${signedScore(perf_score_delta)} (${signedPercent(method.perf_score_pct)})`, perf_score_delta),
  ];
}

/** @param {Method} method */
function factsOf(method) {
  const shares = ["base", "diff"].map((dump, side) => {
    const percent = method.shares?.[side]?.percent ?? null;
    return percent !== null && fact(`${share(percent)} of ${dump}'s ${profileOf(method, side)?.source}`);
  });
  return [
    fact(`${classOf(method)}: ${meaningOf(method)}`),
    fact(origin(method)),
    method.base_name !== null && fact(`was ${method.base_name}`),
    ...shares,
  ];
}

/** @param {Method} method @param {Note[]} notes */
function findingsOf(method, notes) {
  const chosen = list.filters.flatMap(({ group, label }) => {
    const detail = group && detailOf(group, method);
    return detail ? element("li", "chosen", group.kind === "edit" ? `${label}. This method ${detail}, marked below.` : detail) : [];
  });
  const items = notes.flatMap(([, kind, text]) => (kind === "finding" || kind === "problem" ? element("li", kind, text) : []));
  const few = narrowScreen.matches ? 3 : 8;
  const rest = items.length > few + 1 ? items.splice(few) : [];
  const showRest = () => {
    more.replaceWith(...rest);
    scroller.focus();
  };
  const more = element("li", "", button("link", showRest, `${rest.length} more findings`));
  return element("ul", "findings", ...chosen, ...items, rest.length > 0 && more);
}

/** The instruction that the address names; else the chosen edit or calls, and where the proof found a divergence. */
function markOf(/** @type {Method} */ method, /** @type {Note[]} */ notes, /** @type {State} */ state) {
  const groups = list.filters.flatMap(({ group }) => (group?.details.has(method.id) ? group : []));
  const hunks = new Set(groups.flatMap(({ kind, details }) => (kind === "edit" ? String(details.get(method.id)).split(" ").map(Number) : [])));
  const callee = groups.find(({ kind }) => kind === "call")?.name;
  const diverging = hunks.size || callee ? undefined : notes.find(([, kind]) => kind === "diverges")?.[2];
  /** @type {Listing["isMarked"]} */
  const isMarked = (line, side) => {
    if (state.at) return state.at === `${side ? "diff" : "base"}:${line.seq}`;
    return hunks.has(line.hunk) || line.callee === callee || (side === 1 && line.seq === diverging);
  };
  return isMarked;
}

/** @param {Note[]} notes */
function heatOf(notes) {
  /** @type {Map<number, Heat>[]} */
  const heat = [new Map(), new Map()];
  for (const note of notes) {
    if (note[1] !== "heat") continue;
    const [side, first, last, percent] = note[2];
    for (let seq = first; seq <= last; seq++) heat[side].set(seq, { percent, isFirst: seq === first });
  }
  return heat;
}

/** @param {Listing} listing */
function hottestLinks({ heat }) {
  return ["base", "diff"].map((dump, side) => {
    if (!heat[side].size) return null;
    const [seq, { percent }] = Array.from(heat[side]).reduce((best, next) => (next[1].percent > best[1].percent ? next : best));
    return link("action", { ...currentState(), at: `${dump}:${seq}` }, `Hottest in ${dump}: ${share(percent)} of the method, at instruction ${seq}`);
  });
}

/** @param {Child[]} children */
const remark = (...children) => element("p", "notice", ...children);

/** @param {Method} method */
function whyNoCode(method) {
  if (isLeftOut(method)) return remark(`This diff was left out. ${WHY_LEFT_OUT} \`jitsql show\` prints it too.`);
  if (method.status === "stated") return remark("The posted report states this method's delta, and does not show its code.");
  return remark("There is no code to compare: a listing is damaged, or has only its figures.");
}

/** @param {Method} method @param {Listing} listing @param {State} state */
function remarksOn(method, listing, state) {
  const { rows, isMarked } = listing;
  const hasMark = rows.some((row) => row.sides.some((line, side) => line && isMarked(line, side)));
  return [
    method.status === "changed" && !rows.some((row) => row.op === "edit") &&
      remark(`No line differs with ${overview.ignore} ignored. A ~ marks one that differs only in what is ignored.`),
    Boolean(state.at) && !hasMark && remark(`The link asks for the instruction ${state.at}, which is not in this page.`),
    listing.heat.some((side) => side.size) && element("p", "hottest", ...hottestLinks(listing)),
  ];
}

/** Of the table that is drawn. @type {Set<() => void>} */
let folds = new Set();

function followTable() {
  find("unfold", HTMLButtonElement).disabled = !folds.size;
  findEdits();
}

function afterUnfolding() {
  followTable();
  scroller.focus();
}

export function drawCode() {
  const { listing, method } = viewer;
  const isLone = method?.status !== "changed" && method?.status !== "same";
  byId("view").ariaPressed = String(isLone || prefersUnified());
  find("view", HTMLButtonElement).disabled = !listing || isLone;
  find("copy", HTMLButtonElement).disabled = !listing;
  const drawing = listing && diffTable(listing, isLone || prefersUnified(), afterUnfolding);
  folds = drawing?.folds ?? new Set();
  fill("code", drawing?.table);
  followTable();
}

/** @param {string} text */
const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Method} method @param {Listing} listing */
function footnoteOf(method, { rows }) {
  const isCut = rows.some((row) => row.op === "gap");
  const isRenamed = rows.some((row) => row.sides.some((line) => line?.kind === "renaming"));
  return element(
    "p", "muted", element("span", "roomy", "The margin counts instructions. "),
    isRenamed && "Paler lines only rename registers, slots or labels. ",
    rows.some((row) => row.op === "ignored") && `A ~ marks a line that differs only in what is ignored (${overview.ignore} and less). `,
    isCut && `To keep the page small it has only the hunks of this method. All of it is in a page written with --match ${shellWord(method.name)}.`,
  );
}

/** @param {Method} method @param {State} state */
async function drawMethod(method, state) {
  const visit = viewer.visit;
  scroller.ariaBusy = "true";
  const [notes, rows] = await Promise.all([readNotes(method), method.place === null || isLeftOut(method) ? null : readRows(method.place)]);
  if (visit !== viewer.visit) return;
  scroller.ariaBusy = null;
  const parts = rows?.length ? { rows, heat: heatOf(notes), isMarked: markOf(method, notes, state), isCompared: method.status !== "unknown" } : null;
  const listing = (viewer.listing = parts && { ...parts, shown: rowsToShow(parts) });
  fill("notes", element("p", "facts", ...factsOf(method)), findingsOf(method, notes), ...(listing ? remarksOn(method, listing, state) : [whyNoCode(method)]));
  fill("footnote", listing && footnoteOf(method, listing));
  drawCode();
  nextMark();
}

/** @param {State} state */
function drawDeadLink(state) {
  scroller.ariaBusy = null;
  const unlisted = overview.methods - overview.listed;
  const searched = state.method?.replace(/^.*? - /, "").replace(/\(.*/, "");
  fill(
    "notes",
    remark("The link asks for a method that this page does not have. It may be the same on both sides, or be from another run",
      unlisted > 0 && `, or be one of the ${number(unlisted)} that were left out (raise --methods)`, "."),
    element("p", "", link("action", { ...withoutFilters(state), q: searched }, "Search for its name")),
  );
  drawCode();
}

/** @param {State} state One with a method. */
export async function openViewer(state) {
  const method = methodOfState(state);
  Object.assign(viewer, { method, listing: null, visit: viewer.visit + 1 });
  fill("viewer-name", method?.name ?? state.method);
  fill("viewer-figures", ...(method ? figuresOf(method) : []));
  for (const id of ["notes", "code", "footnote", "copied"]) fill(id);
  const index = method ? list.rows.indexOf(method) : -1;
  fill("method-count", index < 0 ? "" : `${number(index + 1)} of ${number(list.rows.length)}`);
  find("previous-method", HTMLButtonElement).disabled = index <= 0;
  find("next-method", HTMLButtonElement).disabled = index + 1 >= list.rows.length;
  if (!dialog.open) dialog.showModal();
  scroller.scrollTop = 0;
  if (method) await drawMethod(method, state);
  else drawDeadLink(state);
  if (dialog.open && !document.activeElement?.matches("#viewer button:enabled")) scroller.focus();
}

/** @param {number} step */
export function moveToMethod(step) {
  const index = (viewer.method ? list.rows.indexOf(viewer.method) : -1) + step;
  if (list.rows[index]) change({ ...stateOfMethod(list.rows[index]), page: pageOf(index) });
}

export const switchView = () => change({ view: prefersUnified() ? "split" : "unified" });

export function unfoldAll() {
  for (const unfold of folds) unfold();
  afterUnfolding();
}

/** Copies the lines that are shown. A page that is not served securely gets no clipboard, and offers the text instead. */
export async function copyDiff() {
  const { listing, method } = viewer;
  if (!listing || !method) return;
  const sections = stretchesOf(listing.rows, listing.shown).flatMap(({ from, to, isShown }) => (isShown ? [listing.rows.slice(from, to)] : []));
  const text = unifiedText(method.key, sections);
  try {
    await navigator.clipboard.writeText(text);
    fill("copied", "Copied");
  } catch {
    const box = Object.assign(element("textarea", "code"), { value: text, readOnly: true, ariaLabel: "The diff" });
    fill("copied", "The browser keeps the clipboard from this page. Copy the diff from here:", box);
    box.select();
  }
}
