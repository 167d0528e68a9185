// A method's code: from the tagged lines of `diff_batches` to rows, and from rows to a unified diff.
import { batches, readPart } from "./data.js";
import { INDIRECT } from "./words.js";

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {boolean} isLabel
 * @property {?number} seq If it is an instruction.
 * @property {number} hunk As in `edits`, or 0.
 * @property {string} kind The hunk's.
 * @property {?string} callee If it is a call in a hunk, as the list of calls names it.
 *
 * @typedef {object} Row
 * @property {"same" | "ignored" | "edit" | "gap"} op
 * @property {(Line | null)[]} sides
 * @property {number[]} before The lines of each side above it.
 * @property {number} run For an edit, the place of the first row whose lines face these.
 * @property {number} missing For a gap, the rows that it stands for.
 */

/** Puts each text in place of its number. @param {string[]} diffs */
function expandBatch(diffs) {
  /** @type {string[]} */
  const texts = [];
  return diffs.map((diff) =>
    diff.split("\n").slice(0, -1).map((line) => {
      if ("#@".includes(line[0])) return line;
      if (/^.\d/.test(line)) return line[0] + texts[Number(line.slice(1)) - 1];
      texts.push(line.slice(1));
      return line;
    }),
  );
}

/** The nth line that a run removes faces the nth that it adds. @param {string[]} tagged */
function rowsOf(tagged) {
  /** @type {Row[]} */
  const rows = [];
  const [lineCounts, seqs] = [[0, 0], [0, 0]];
  let [lastHunk, hunk, kind, previousTag] = [0, 0, "", ""];
  let [run, free] = [0, [0, 0]];
  /** Of the next line. @type {?string} */
  let callee = null;

  /** @param {Row["op"]} op */
  const addRow = (op, missing = 0) => rows[rows.push({ op, sides: [null, null], before: [...lineCounts], run, missing }) - 1];

  /** @param {Row} row @param {number} side @param {string} line */
  function put(row, side, line) {
    const isEdit = row.op === "edit";
    const seq = line[1] === "i" ? ++seqs[side] : null;
    row.sides[side] = { text: line.slice(2), isLabel: line[1] === "l", seq, hunk: isEdit ? hunk : 0, kind: isEdit ? kind : "", callee };
    callee = null;
    lineCounts[side]++;
  }

  /** @param {number} side @param {string} line */
  function putEdit(side, line) {
    const faced = rows.at(-1)?.sides.find(Boolean);
    const isOtherHunk = hunk && faced?.hunk && faced.hunk !== hunk;
    if (rows.at(-1)?.op !== "edit" || isOtherHunk || (!side && previousTag === "+")) [run, free] = [rows.length, [rows.length, rows.length]];
    put(rows[free[side]++] ?? addRow("edit"), side, line);
  }

  for (const line of tagged) {
    const tag = line[0];
    if (tag === "#") {
      const [step, name = ""] = line.slice(1).split(" ");
      lastHunk += Number(step);
      [hunk, kind] = [step ? lastHunk : 0, name];
      continue;
    }
    if (tag === "!") {
      callee = line.slice(2) || INDIRECT;
      continue;
    }
    if (tag === "@") {
      const [missing, ...skipped] = line.slice(1).split(" ").map(Number);
      addRow("gap", missing);
      for (const side of [0, 1]) [lineCounts[side], seqs[side]] = [lineCounts[side] + skipped[side], seqs[side] + skipped[2 + side]];
    } else if (tag === "-" || tag === "+") {
      putEdit(Number(tag === "+"), line);
    } else if (tag === "=") {
      const row = addRow("same");
      for (const side of [0, 1]) put(row, side, line);
    } else {
      put(tag === ">" && previousTag === "~" ? rows[rows.length - 1] : addRow("ignored"), Number(tag === ">"), line);
    }
    previousTag = tag;
  }
  return rows;
}

/** Only the last batch is kept, since a page may hold hundreds of megabytes of them. */
let lastBatch = { first: 0, diffs: Promise.resolve(/** @type {string[][]} */ ([])) };

/** @param {number} place Of a diff that the page holds. */
export async function readRows(place) {
  const first = batches.firsts.findLast((start) => start <= place) ?? 1;
  if (lastBatch.first !== first) lastBatch = { first, diffs: readPart(`code-${first}`).then(expandBatch) };
  return rowsOf((await lastBatch.diffs)[place - first]);
}

/**
 * The lines of some rows in one column: those that a run removes, and then those that it adds.
 * @param {Row[]} rows
 * @param {boolean} splitsIgnored Whether a row that differs only in what is ignored gives both of its lines.
 * @returns {{row: Row, side: ?number}[]} The side is null where one line stands for both.
 */
export function inOneColumn(rows, splitsIgnored) {
  const lines = [];
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    const { op, run } = rows[start];
    while (op === "edit" && rows[end]?.op === "edit" && rows[end].run === run) end++;
    if (op !== "edit" && !(op === "ignored" && splitsIgnored)) {
      lines.push({ row: rows[start], side: null });
      continue;
    }
    for (const side of [0, 1]) {
      for (const row of rows.slice(start, end)) if (row.sides[side]) lines.push({ row, side });
    }
  }
  return lines;
}

/**
 * As `diff_text` has it: a line that differs only in what is ignored is context, in the base's form. But where no line
 * differs in more, such lines are the diff.
 * @param {string} key
 * @param {Row[][]} sections
 */
export function unifiedText(key, sections) {
  const hasEdit = sections.some((rows) => rows.some((row) => row.op === "edit"));
  const texts = sections.map((rows) => {
    const lines = inOneColumn(rows, !hasEdit).flatMap(({ row, side }) => {
      const line = row.sides[side ?? 0];
      return line ? `${side === null ? " " : "-+"[side]}${line.text}\n` : [];
    });
    const ranges = ["-", "+"].map((sign, side) => {
      const count = lines.filter((line) => line[0] === sign || line[0] === " ").length;
      return `${sign}${rows[0].before[side] + Number(count > 0)},${count}`;
    });
    return `@@ ${ranges.join(" ")} @@\n${lines.join("")}`;
  });
  return `--- base: ${key}\n+++ diff: ${key}\n${texts.join("")}`;
}
