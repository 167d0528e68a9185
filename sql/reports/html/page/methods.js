// The table of methods: its filters, its order and its rows.

/** @typedef {{title: string, key: string, cell: (method: Method) => HTMLElement, isText?: boolean}} Column */

const PAGE_ROWS = 100;

/** @type {Object<string, (method: Method) => boolean>} */
const KINDS = {
  "Any change": () => true,
  Larger: (method) => method.size_delta > 0,
  Smaller: (method) => method.size_delta < 0,
  "Changed, same size": (method) => method.status === "changed" && method.size_delta === 0,
  "PerfScore worse": (method) => method.perf_score_delta > 0,
  "PerfScore better": (method) => method.perf_score_delta < 0,
  Added: (method) => method.status === "added",
  Removed: (method) => method.status === "removed",
  Unknown: (method) => method.status === "unknown",
  "Same, with samples": (method) => method.status === "same",
};

/** @param {Method} method @returns {HTMLElement} */
function nameCell(method) {
  const button = plainButton(method.has_diff ? "code link" : "code", () => openDiff(method), method.name);
  return element("td", "", button, element("small", "", origin(method)));
}

/** @param {string} title @param {string} key @param {(value: ?number) => string} format @returns {Column} */
function numberColumn(title, key, format) {
  return { title, key, cell: (method) => element("td", `number ${format === number ? "" : trend(method[key])}`, format(method[key])) };
}

/** @param {string} title @param {string} key @returns {Column} */
const heatColumn = (title, key) => ({ title, key, cell: (method) => heatCell(method[key], share(method[key])) });

/** Those that no method has a figure for are left out. @type {Column[]} */
const COLUMNS = [
  { title: "Method", key: "name", cell: nameCell, isText: true },
  { title: "Change", key: "change", cell: (method) => element("td", "", method.change), isText: true },
  heatColumn("Base heat", "base_heat"),
  heatColumn("Diff heat", "diff_heat"),
  numberColumn("Base size", "base_size", number),
  numberColumn("Diff size", "diff_size", number),
  numberColumn("Δ bytes", "size_delta", signed),
  numberColumn("Δ size %", "size_pct", signedPercent),
  numberColumn("Δ PerfScore", "perf_score_delta", signedScore),
  numberColumn("Δ PerfScore %", "perf_score_pct", signedPercent),
].filter((column) => methods.some((method) => method[column.key] !== null));

/** @type {{rows: Method[], column: ?Column, direction: number, chosen: ?((method: Method) => boolean)}} */
const table = { rows: [], column: null, direction: 1, chosen: null };

/** Unknown figures come last in either direction. @param {Method} a @param {Method} b @returns {number} */
function compareMethods(a, b) {
  const [x, y] = [a[table.column.key], b[table.column.key]];
  return (x === null) - (y === null) || table.direction * ((x > y) - (x < y));
}

/** @returns {Method[]} */
function matchingMethods() {
  const words = byId("search").value.toLowerCase().match(/\S+/g) ?? [];
  const hasWords = (/** @type {Method} */ method) => {
    const text = `${method.name} ${method.base_name ?? ""} ${origin(method)}`.toLowerCase();
    return words.every((/** @type {string} */ word) => text.includes(word));
  };
  const tests = [KINDS[byId("kind").value], table.chosen, words.length && hasWords, byId("with-diff").checked && ((method) => method.has_diff)];
  return tests.filter(Boolean).reduce((rows, test) => rows.filter(test), [...methods]);
}

function showMoreRows() {
  const body = byId("methods").tBodies[0];
  for (const method of table.rows.slice(body.rows.length, body.rows.length + PAGE_ROWS)) {
    body.append(element("tr", "", ...COLUMNS.map((column) => column.cell(method))));
  }
  byId("more").hidden = body.rows.length === table.rows.length;
  byId("more").textContent = `Show more (${number(table.rows.length - body.rows.length)} left)`;
}

function refreshTable() {
  table.rows = matchingMethods();
  if (table.column) table.rows.sort(compareMethods);
  byId("count").textContent = `${number(table.rows.length)} of ${number(methods.length)}${table.column ? "" : ", the most notable first"}`;
  byId("methods").tBodies[0].replaceChildren();
  showMoreRows();
}

/** @param {Column} column */
function sortBy(column) {
  table.direction = table.column === column ? -table.direction : column.isText ? 1 : -1;
  table.column = column;
  byId("methods").querySelectorAll("th").forEach((/** @type {HTMLElement} */ heading, /** @type {number} */ i) => {
    heading.ariaSort = COLUMNS[i] !== column ? null : table.direction > 0 ? "ascending" : "descending";
  });
  refreshTable();
}

/** Narrows the table to one bar of a chart. @param {string} label @param {?((method: Method) => boolean)} test */
function choose(label, test) {
  table.chosen = test;
  Object.assign(byId("chosen"), { hidden: !test, textContent: `${label} ×` });
  refreshTable();
  focusSearch();
}

function focusSearch() {
  byId("methods-panel").scrollIntoView();
  byId("search").focus();
}

/** @param {number} index */
function focusRow(index) {
  const { rows } = byId("methods").tBodies[0];
  while (index >= rows.length && rows.length < table.rows.length) showMoreRows();
  rows[index]?.querySelector("button").focus();
}

/** @param {number} step */
function moveToRow(step) {
  const row = document.activeElement.closest("#methods tbody tr");
  focusRow(row ? row.sectionRowIndex + step : 0);
}

/** Opens the table's next or previous method whose diff the page holds. @param {number} step */
function moveToMethod(step) {
  let index = table.rows.indexOf(viewer.method) + step;
  while (table.rows[index] && !table.rows[index].has_diff) index += step;
  if (!table.rows[index]) return;
  openDiff(table.rows[index]);
  byId("viewer-body").focus();
}

function showTable() {
  byId("methods-panel").hidden = byId("to-methods").hidden = !methods.length;
  const kinds = Object.keys(KINDS).filter((kind, i) => !i || methods.some(KINDS[kind]));
  byId("kind").append(...kinds.map((kind) => new Option(kind)));
  byId("with-diff").parentElement.hidden = methods.every((method) => method.has_diff);
  byId("methods").tHead.rows[0].append(
    ...COLUMNS.map((column) => element("th", column.isText ? "" : "number", plainButton("", () => sortBy(column), column.title))),
  );
  for (const id of ["search", "kind", "with-diff"]) byId(id).oninput = refreshTable;
  refreshTable();
}
