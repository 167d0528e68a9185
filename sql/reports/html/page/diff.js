// Draws the rows of one method as a table, in two columns or in one, and folds what is far from any edit.
import { overview } from "./data.js";
import { button, element, heatCell } from "./dom.js";
import { inOneColumn } from "./lines.js";
import { counted, share } from "./words.js";

/** @import { Line, Row } from "./lines.js" */

/**
 * @typedef {object} Listing
 * @property {Row[]} rows
 * @property {boolean[]} shown For each row.
 * @property {Map<number, Heat>[]} heat For each side, by instruction.
 * @property {(line: Line, side: number) => boolean} isMarked
 * @property {boolean} isCompared Else its one side is neither added nor removed.
 *
 * @typedef {{percent: number, isFirst: boolean}} Heat A block's share shades all of its lines, and is printed at the first.
 */

const CONTEXT_ROWS = 3;
const SHORTEST_FOLD = 4;
const NEVER_FOLDED_PERCENT = 1;

/** @param {Row} row */
const isCode = (row) => row.sides.some((line) => line && (line.seq !== null || line.isLabel));

/** The rows that are near an edit, hot or marked; all, if none is. @param {Omit<Listing, "shown">} listing */
export function rowsToShow({ rows, heat, isMarked }) {
  const isLone = [0, 1].some((side) => rows.every((row) => !row.sides[side]));
  const anchor = rows.some((row) => row.op === "edit") ? "edit" : "ignored";
  const head = isLone ? rows.findIndex(isCode) : 0;
  const standsOut = (/** @type {?Line} */ line, /** @type {number} */ side) =>
    line && (isMarked(line, side) || (heat[side].get(line.seq ?? 0)?.percent ?? 0) >= NEVER_FOLDED_PERCENT);
  const shown = rows.map(() => false);
  rows.forEach((row, i) => {
    if (i >= head && (row.op === anchor || row.sides.some(standsOut))) shown.fill(true, Math.max(0, i - CONTEXT_ROWS), i + CONTEXT_ROWS + 1);
  });
  if (!shown.includes(true) || rows.some((row) => row.op === "gap")) return shown.fill(true);
  for (const { from, to } of stretchesOf(rows, shown)) if (to - from < SHORTEST_FOLD) shown.fill(true, from, to);
  return shown;
}

/** Runs of rows that are all shown or all folded. A gap is one by itself. @param {Row[]} rows @param {boolean[]} shown */
export function stretchesOf(rows, shown) {
  const stretches = [];
  for (let from = 0, to = 1; from < rows.length; from = to++) {
    const isGap = rows[from].op === "gap";
    while (!isGap && shown[to] === shown[from] && rows[to].op !== "gap") to++;
    stretches.push({ from, to, isGap, isShown: shown[from] && !isGap });
  }
  return stretches;
}

/** Marks the words that differ, if both lines have one mnemonic. @param {string} text @param {string} other */
function markWords(text, other) {
  const [words, others] = [text, other].map((line) => line.match(/\w+|\s+|./gu) ?? []);
  const mnemonic = (/** @type {string} */ line) => line.match(/\S+/)?.[0];
  if (mnemonic(text) !== mnemonic(other)) return [text];
  const mark = (/** @type {string} */ part) => (part.trim() ? element("mark", "", part) : part);
  if (words.length === others.length) return words.map((word, i) => (word === others[i] ? word : mark(word)));
  const shorter = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shorter && words[head] === others[head]) head++;
  while (head + tail < shorter && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const end = words.length - tail;
  return [words.slice(0, head).join(""), mark(words.slice(head, end).join("")), words.slice(end).join("")];
}

/** A JIT indents its code, and sets off its comments, by more than a narrow screen can spare. @param {string} text */
const compact = (text) => (overview.ignore === "nothing" ? text : text.replace(/^ {7,}/, "  ").replace(/\s{3,};/g, "  ;"));

/** Parts a line into its indentation, with the name of its block if that stands there, and the rest. @param {Line} line */
function partsOf(line) {
  const text = compact(line.text);
  const start = text.match(/^(B\d+:)?\s*/)?.[0] ?? "";
  return { start, rest: text.slice(start.length) };
}

/** @param {Listing} listing @param {Row} row @param {number} side */
function textCell({ isMarked, isCompared }, { op, sides }, side) {
  const [line, other] = [sides[side], sides[1 - side]];
  if (!line) return element("td", "text absent");
  const isEdit = op === "edit" && isCompared;
  const [sign, shade] = isEdit ? [["-", "removed"], ["+", "added"]][side] : op === "ignored" && line.text ? ["~", "ignored"] : [" ", ""];
  const { start, rest } = partsOf(line);
  const words = isEdit && other ? markWords(rest, partsOf(other).rest) : [rest];
  const cell = element("td", `text ${shade}`, element("span", "sign", sign), start, ...words);
  cell.classList.toggle("label", line.isLabel);
  cell.classList.toggle("renaming", line.kind === "renaming");
  cell.classList.toggle("marked", isMarked(line, side));
  return cell;
}

/** @param {Listing} listing @param {?Line} line @param {number} side */
function marginCells({ heat }, line, side) {
  const own = heat[side].get(line?.seq ?? 0);
  return [
    element("td", "seq", String(line?.seq ?? "")),
    heat[side].size > 0 && heatCell(own?.percent ?? null, own?.isFirst ? share(own.percent) : ""),
  ];
}

/** @param {Listing} listing @param {Row[]} rows */
const splitRows = (listing, rows) =>
  rows.map((row) => ({ row, cells: [0, 1].flatMap((side) => [...marginCells(listing, row.sides[side], side), textCell(listing, row, side)]) }));

/** @param {Listing} listing @param {Row[]} rows @param {boolean} hasEdit */
function unifiedRows(listing, rows, hasEdit) {
  return inOneColumn(rows, !hasEdit).map(({ row, side }) => {
    const margins = [0, 1].flatMap((own) => marginCells(listing, (side ?? own) === own ? row.sides[own] : null, own));
    const text = textCell(listing, row, side ?? Number(Boolean(row.sides[1])));
    if (side === null && row.sides[0] && listing.isMarked(row.sides[0], 0)) text.classList.add("marked");
    return { row, cells: [...margins, text] };
  });
}

/** @param {Listing} listing @param {boolean} isUnified */
function headingsOf({ heat }, isUnified) {
  const sides = ["base", "diff"].map((name, side) => [
    element("th", "seq", isUnified && name),
    heat[side].size > 0 && element("th", "heat number", isUnified ? `${name} %` : "heat"),
    !isUnified && element("th", "", name),
  ]);
  return [...sides.flat(), isUnified && element("th", "", "code")].filter(Boolean);
}

/**
 * The first row of each run of edits has the class `edit-start`. Each of `folds` opens one, and does not call `onUnfold`.
 * @param {Listing} listing
 * @param {boolean} isUnified
 * @param {() => void} onUnfold
 */
export function diffTable(listing, isUnified, onUnfold) {
  const { rows, shown } = listing;
  const headings = headingsOf(listing, isUnified);
  const hasEdit = rows.some((row) => row.op === "edit");
  /** @type {Set<() => void>} */
  const folds = new Set();

  /** @param {number} from @param {number} to */
  function drawRows(from, to) {
    const drawn = isUnified ? unifiedRows(listing, rows.slice(from, to), hasEdit) : splitRows(listing, rows.slice(from, to));
    const body = element("tbody", "");
    drawn.forEach(({ row, cells }, i) => {
      const isStart = listing.isCompared && shown[from] && row.op === "edit" && drawn[i - 1]?.row.op !== "edit";
      body.append(element("tr", isStart ? "edit-start" : "", ...cells));
    });
    return body;
  }

  /** @param {number} from @param {number} to @param {boolean} isGap */
  function drawFold(from, to, isGap) {
    const unfold = () => {
      body.replaceWith(drawRows(from, to));
      shown.fill(true, from, to);
      folds.delete(unfold);
    };
    const unfoldAlone = () => {
      unfold();
      onUnfold();
    };
    if (!isGap) folds.add(unfold);
    const content = isGap
      ? `${counted(rows[from].missing, "line")} without edits, not in this page`
      : button("link", unfoldAlone, `Show ${counted(to - from, "line")}`);
    const body = element("tbody", isGap ? "gap" : "fold", element("tr", "", Object.assign(element("td", "", content), { colSpan: headings.length })));
    return body;
  }

  const table = element("table", `diff ${isUnified ? "unified" : "split"}`, element("thead", "", element("tr", "", ...headings)));
  for (const { from, to, isGap, isShown } of stretchesOf(rows, shown)) table.append(isShown ? drawRows(from, to) : drawFold(from, to, isGap));
  return { table, folds };
}
