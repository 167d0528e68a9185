// Moves through the edits of the open diff, from wherever the reader has scrolled to.
import { byId, fill, find } from "./dom.js";
import { counted, number } from "./words.js";

/** An edit is brought this far below the top, which leaves room for the headings and its context. */
const READING_LINE = 100;

export const scroller = byId("viewer-body");

/** @type {Element[]} */
let edits = [];
/** @type {Element[]} */
let marks = [];
/** The last jump. Near either end the diff cannot scroll as far as that, so the position alone would not tell. */
let jump = { row: /** @type {?Element} */ (null), scrollTop: 0 };

const readingLine = () => scroller.getBoundingClientRect().top + READING_LINE;
/** @param {Element} row */
const topOf = (row) => row.getBoundingClientRect().top;
const position = () => (jump.row && jump.scrollTop === scroller.scrollTop ? topOf(jump.row) : scroller.scrollTop ? readingLine() : -Infinity);

/** How many of the rows begin above a height. @param {Element[]} rows @param {number} height */
function countAbove(rows, height) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (topOf(rows[middle]) < height) low = middle + 1;
    else high = middle;
  }
  return low;
}

function showPosition() {
  const passed = countAbove(edits, position() + 2);
  scroller.querySelector(".current")?.classList.remove("current");
  edits[passed - 1]?.classList.add("current");
  fill("edit-count", passed ? `${number(passed)} of ${number(edits.length)}` : counted(edits.length, "edit"));
}

/** @param {Element | undefined} row */
function jumpTo(row) {
  if (!row) return;
  scroller.scrollTop += topOf(row) - readingLine();
  jump = { row, scrollTop: scroller.scrollTop };
  showPosition();
}

export const nextEdit = () => jumpTo(edits[countAbove(edits, position() + 2)]);
export const previousEdit = () => jumpTo(edits[countAbove(edits, position() - 2) - 1]);
export const nextMark = () => jumpTo(marks[countAbove(marks, position() + 2)] ?? marks[0]);

/** After each change to the table. */
export function findEdits() {
  edits = Array.from(scroller.querySelectorAll(".edit-start"));
  const marked = new Set(Array.from(scroller.querySelectorAll(".marked"), (cell) => cell.parentElement ?? cell));
  marks = Array.from(marked).filter((row) => !marked.has(row.previousElementSibling ?? scroller));
  jump = { row: null, scrollTop: 0 };
  for (const id of ["previous-edit", "next-edit"]) find(id, HTMLButtonElement).disabled = !edits.length;
  byId("next-mark").hidden = !marks.length;
  showPosition();
}

/** Stays at the same edit while the diff is drawn in another form. @param {() => void} redraw */
export function keepingEdit(redraw) {
  const passed = countAbove(edits, position() + 2);
  redraw();
  jumpTo(edits[passed - 1]);
}

scroller.onscroll = showPosition;
