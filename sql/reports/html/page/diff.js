// The side-by-side diff of one method.

/**
 * @typedef {{text: string, seq: ?number, block: ?number}} Line
 * @typedef {{op: string, sides: Array<?Line>}} Row `op` is `=`, `~`, or `!` in an edit.
 * @typedef {{instructions: Object<number, number>, blocks: Object<number, number>}} Heat Percentages of the method.
 */

const CONTEXT_LINES = 4;
const NEVER_FOLDED_PERCENT = 1;

/** @type {{method: ?Method, edit: number}} */
const viewer = { method: null, edit: -1 };

/** Puts the removed and added lines of each edit beside each other. @param {any[][]} lines @returns {Row[]} */
function pairLines(lines) {
  const rows = [];
  let free = [0, 0];
  for (const [op, baseText, diffText, baseSeq, diffSeq, baseBlock, diffBlock] of lines) {
    const sides = [
      { text: baseText, seq: baseSeq, block: baseBlock },
      { text: diffText === true ? baseText : diffText, seq: diffSeq, block: diffBlock },
    ].map((line) => (line.text === null ? null : line));
    const side = "-+".indexOf(op);
    if (side < 0) {
      rows.push({ op, sides });
      free = [rows.length, rows.length];
    } else {
      (rows[free[side]++] ??= { op: "!", sides: [null, null] }).sides[side] = sides[side];
    }
  }
  return rows;
}

/** Marks the words that differ, if both lines have one mnemonic. @param {string} text @param {string} other @returns {Array<Node|string>} */
function markWords(text, other) {
  const [words, others] = [text, other].map((line) => line.match(/\w+|\s+|./gu) ?? []);
  const mnemonic = (/** @type {string} */ line) => line.match(/(?:block \d+:\s*)?(\S+)/)?.[1];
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

/** @param {?Line} line @param {Heat} heat @returns {?number} */
const heatOf = (line, heat) => heat.instructions[line?.seq] ?? heat.blocks[line?.block] ?? null;

/** A block's share shades all of its lines, and is printed at its label. @param {?Line} line @param {Heat} heat @returns {HTMLElement} */
function lineHeatCell(line, heat) {
  const percent = heatOf(line, heat);
  return heatCell(percent, percent && (line.seq === null || line.seq in heat.instructions) ? share(percent) : "");
}

/** @param {Row} row @param {number} side @returns {HTMLElement[]} */
function lineCells({ op, sides }, side) {
  const [line, other] = [sides[side], sides[1 - side]];
  if (!line) return [element("td", "sign absent"), element("td", "text absent")];
  const [sign, shade] = { "=": ["", ""], "~": ["~", "ignored"], "!": side ? ["+", "added"] : ["-", "removed"] }[op];
  const parts = op === "!" && other ? markWords(line.text, other.text) : [line.text];
  const kind = line.seq === null && line.block !== null ? "label" : "";
  return [element("td", `sign ${shade}`, sign), element("td", `text ${shade} ${kind}`, ...parts)];
}

/** Which rows are near an edit or hot; all, if none is. @param {Row[]} rows @param {Heat[]} heat @returns {boolean[]} */
function rowsToShow(rows, heat) {
  const shown = rows.map(() => false);
  rows.forEach((row, i) => {
    if (row.op === "!" || row.sides.some((line, side) => heatOf(line, heat[side]) >= NEVER_FOLDED_PERCENT)) {
      shown.fill(true, Math.max(0, i - CONTEXT_LINES), i + CONTEXT_LINES + 1);
    }
  });
  return shown.includes(true) ? shown : shown.fill(true);
}

/** @param {number} count @param {number} columns @param {() => DocumentFragment} unfold @returns {HTMLElement} */
function foldRow(count, columns, unfold) {
  const open = () => {
    row.replaceWith(unfold());
    byId("viewer-body").focus();
  };
  const cell = element("td", "", plainButton("link", open, `Show ${counted(count, "line")} without edits`));
  const row = element("tr", "fold", cell);
  cell.colSpan = columns;
  return row;
}

/** @param {Row[]} rows @param {Heat[]} heat @returns {HTMLElement} */
function diffTable(rows, heat) {
  const hasHeat = heat.map((side) => Object.keys({ ...side.instructions, ...side.blocks }).length > 0);
  const headings = ["base", "diff"].flatMap((name, side) => [
    ...(hasHeat[side] ? [element("th", "heat", "heat")] : []),
    element("th", "sign"),
    element("th", "", name),
  ]);
  const render = (/** @type {number} */ first, /** @type {number} */ end) => {
    const fragment = document.createDocumentFragment();
    for (let i = first; i < end; i++) {
      const cells = rows[i].sides.flatMap((line, side) => [
        ...(hasHeat[side] ? [lineHeatCell(line, heat[side])] : []),
        ...lineCells(rows[i], side),
      ]);
      fragment.append(element("tr", rows[i].op === "!" && rows[i - 1]?.op !== "!" ? "edit-start" : "", ...cells));
    }
    return fragment;
  };
  const body = element("tbody", "");
  const shown = rowsToShow(rows, heat);
  for (let end = 0; end < rows.length; ) {
    const first = end;
    while (shown[end] === shown[first]) end++;
    const run = render.bind(null, first, end);
    body.append(shown[first] || end - first < CONTEXT_LINES ? run() : foldRow(end - first, headings.length, run));
  }
  return element("table", "diff", element("thead", "", element("tr", "", ...headings)), body);
}

/** @param {Method} method @returns {HTMLElement[]} */
function diffContent(method) {
  if (!method.has_diff) {
    const why = method.is_readable
      ? "This diff was left out to keep the page small. `jitsql show` prints it, and `jitsql html --match NAME` puts it in the page."
      : "There is no code to compare: a listing is damaged, or only its figures were read. The table `problems` lists any damage.";
    return [element("p", "notice", why)];
  }
  const { lines, findings, heat } = data(`diff-${method.id}`);
  const rows = pairLines(lines);
  const notes = findings.map((/** @type {string} */ finding) => element("li", "notice", finding));
  if (method.status === "changed" && !rows.some((row) => row.op === "!")) {
    notes.push(element("li", "notice", `No line differs once ${overview.ignore} and less are ignored.`));
  }
  return [...(notes.length ? [element("ul", "findings", ...notes)] : []), diffTable(rows, heat)];
}

/** @param {Method} method @returns {HTMLElement[]} */
function diffFacts(method) {
  const { base_size, diff_size, size_delta, perf_score_delta, base_heat, diff_heat } = method;
  return [
    [origin(method)],
    [method.status === "changed" ? `change: ${method.change}` : method.status],
    [method.base_name && `was ${method.base_name}`],
    [(base_size ?? diff_size) !== null && `${number(base_size)} → ${number(diff_size)} bytes`],
    [size_delta && `${signed(size_delta)} (${signedPercent(method.size_pct)})`, size_delta],
    [perf_score_delta && `PerfScore ${signedScore(perf_score_delta)} (${signedPercent(method.perf_score_pct)})`, perf_score_delta],
    [(base_heat ?? diff_heat) !== null && `${share(base_heat)} → ${share(diff_heat)} of the profile`],
  ]
    .filter(([text]) => text)
    .map(([text, delta]) => element("span", trend(delta), text));
}

/** @param {Method} method */
function openDiff(method) {
  Object.assign(viewer, { method, edit: -1 });
  byId("viewer-name").textContent = method.name;
  byId("viewer-facts").replaceChildren(...diffFacts(method));
  byId("viewer-body").replaceChildren(...diffContent(method));
  if (!byId("viewer").open) byId("viewer").showModal();
  byId("viewer-body").scrollTop = 0;
  history.replaceState(null, "", `#method-${method.id}`);
}

/** @param {number} step */
function moveToEdit(step) {
  const edits = byId("viewer-body").querySelectorAll(".edit-start");
  edits[viewer.edit]?.classList.remove("current");
  viewer.edit = Math.max(0, Math.min(edits.length - 1, viewer.edit + step));
  edits[viewer.edit]?.classList.add("current");
  edits[viewer.edit]?.scrollIntoView();
}
