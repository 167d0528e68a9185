// All that is above the table: the verdict, totals, what was left out, the two charts and the top edits.

/** @param {string} title @param {HTMLElement} figure @param {...(string|false)} notes @returns {HTMLElement} */
function card(title, figure, ...notes) {
  return element("div", "card", element("h2", "", title), figure, ...notes.filter(Boolean).map((note) => element("p", "muted", note)));
}

function showTotals() {
  const { totals } = overview;
  const strong = (/** @type {string} */ text, /** @type {?number} */ delta = null) => element("strong", trend(delta), text);
  const bytes = (/** @type {?number} */ size) => (size ? ` (${counted(size, "byte")})` : "");
  byId("totals").append(
    card(
      "Code size of paired methods",
      strong(totals.size_delta === null ? UNKNOWN : counted(totals.size_delta, "byte", signed), totals.size_delta),
      totals.size_delta === null ? "No pair has a size on both sides" : signedPercent(totals.size_pct),
      totals.size_delta !== null && `${number(totals.base_size)} → ${number(totals.diff_size)}`,
    ),
    card(
      "PerfScore, geometric mean",
      strong(signedPercent(totals.perf_score_geomean_pct), totals.perf_score_geomean_pct),
      totals.perf_score_geomean_pct === null ? "No pair has a PerfScore on both sides" : "over all pairs",
      totals.changed_perf_score_geomean_pct !== null && `${signedPercent(totals.changed_perf_score_geomean_pct)} over changed pairs`,
    ),
    card(
      "Changed methods",
      strong(number(totals.changed)),
      `of ${counted(totals.pairs, "pair")}`,
      totals.size_delta !== null && `${number(totals.regressed)} larger, ${number(totals.improved)} smaller`,
    ),
    card(
      "On one side only",
      strong(number(totals.added + totals.removed + totals.base_only_methods + totals.diff_only_methods)),
      `${number(totals.added)} added${bytes(totals.added_size)}, ${number(totals.removed)} removed${bytes(totals.removed_size)}`,
      totals.base_only_methods > 0 && `${number(totals.base_only_methods)} in files that only the base has${bytes(totals.base_only_size)}`,
      totals.diff_only_methods > 0 && `${number(totals.diff_only_methods)} in files that only the diff has${bytes(totals.diff_only_size)}`,
    ),
  );
}

/** A bar is a range of absolute deltas, on one side of zero. @param {{sign: number, least: number, most: ?number, methods: number}[]} bars */
function showHistogram(bars) {
  const tallest = Math.max(...bars.map((bar) => bar.methods));
  byId("histogram-panel").hidden = !tallest;
  for (const { sign, least, most, methods: count } of bars) {
    const label = !sign ? "0" : most === null ? `${signed(sign * least)}\n${sign > 0 ? "and up" : "or less"}` : `${signed(sign * least)}\n${signed(sign * most)}`;
    const range = `${label.replace(/\n(?=[-+])/, " to ").replace("\n", " ")} bytes`;
    const holds = (/** @type {Method} */ { status, size_delta: delta }) =>
      status === "changed" && delta !== null && Math.sign(delta) === sign && sign * delta >= least && sign * delta <= (most ?? Infinity);
    const bar = element("span", `bar ${trend(sign)}`);
    bar.style.height = `${Math.ceil((170 * count) / tallest)}px`;
    const button = plainButton("", () => choose(range, holds), element("span", "", count ? number(count) : ""), bar, element("small", "", label));
    byId("histogram").append(Object.assign(button, { disabled: !count, ariaLabel: `${range}: ${counted(count, "method")}` }));
  }
}

/** @param {{file: string, size_delta: number, size_pct: ?number}[]} files */
function showFiles(files) {
  const longest = Math.max(1, ...files.map((file) => Math.abs(file.size_delta)));
  byId("files-panel").hidden = !files.length;
  for (const { file, size_delta: delta, size_pct: percent } of files) {
    const bar = element("span", `bar ${trend(delta)}`);
    bar.style.width = `${Math.ceil((100 * Math.abs(delta)) / longest)}%`;
    const figures = [element("span", `number ${trend(delta)}`, signed(delta)), element("small", "number", signedPercent(percent))];
    const button = plainButton("", () => choose(file, (method) => method.file === file), element("span", "code", file), bar, ...figures);
    byId("files").append(Object.assign(button, { title: file }));
  }
}

/** @param {?string} text @param {string} sign @param {string} shade @returns {HTMLElement[]} */
function editLines(text, sign, shade) {
  const MOST_LINES = 4;
  const lines = text?.split("\n").map((line) => line.trim()) ?? [];
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, Infinity, `… and ${lines.length - MOST_LINES + 1} more`);
  return lines.map((line) => element("div", `code ${shade}`, `${sign} ${line}`));
}

/** @param {{methods: number, hunks: number, removed: ?string, added: ?string, frame: ?string, example: ?number}[]} edits */
function showEdits(edits) {
  byId("edits-panel").hidden = !edits.length;
  for (const edit of edits) {
    const example = methods.find((method) => method.id === edit.example);
    const heading = element("p", "", element("span", "", `${counted(edit.hunks, "time")} in ${counted(edit.methods, "method")}`));
    if (example) heading.append(Object.assign(plainButton("link", () => openDiff(example), "Example"), { title: example.name }));
    const lines = edit.frame ? [element("div", "code", edit.frame)]
      : [...editLines(edit.removed, "-", "removed"), ...editLines(edit.added, "+", "added")];
    byId("edits").append(element("div", "edit", heading, ...lines));
  }
}

function showOverview() {
  for (const { dump, path, filter, listings, event } of overview.dumps) {
    const notes = [filter, counted(listings, "listing"), event && `heat: ${event}`].filter(Boolean).join(" · ");
    byId("dumps").append(element("dt", "muted", dump), element("dd", "", element("span", "code", path), " ", element("small", "", notes)));
  }
  document.title = `jitsql: ${overview.dumps.map((dump) => dump.path).join(" → ")}`;
  byId("footer").textContent = `Written by jitsql ${overview.version}. Keys: / finds a method, j and k move, Enter opens its diff. A dash is a figure that is unknown.`;
  for (const { kind, line } of data("verdict")) byId("verdict").append(element("p", kind === "verdict" ? "" : "caveat", line));
  byId("notices").append(...data("notices").map((/** @type {string} */ notice) => element("p", "", notice)));
  showTotals();
  showHistogram(data("histogram"));
  showFiles(data("files"));
  showEdits(data("edits"));
}
