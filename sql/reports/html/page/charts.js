// The two charts. Their bars lie flat, so that all of them and their figures fit any width.
import { countLink } from "./address.js";
import { overview, readPart } from "./data.js";
import { byId, element, fill, fillPanel } from "./dom.js";
import { rangeLabel } from "./filters.js";
import { counted, dotted, number, signed, signedPercent, trend } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Child } from "./dom.js" */

/** @param {number} length @param {number} longest @param {?number} delta */
function bar(length, longest, delta) {
  const node = element("span", `bar ${trend(delta)}`);
  node.style.width = `${Math.ceil((100 * length) / (longest || 1))}%`;
  return node;
}

/** @param {number} count @param {State} state @param {Child[]} cells */
const chartRow = (count, state, ...cells) => (count ? countLink("row", state, ...cells) : element("div", "row muted", ...cells));

/** @param {{least: ?number, most: ?number, methods: number}[]} ranges */
function drawHistogram(ranges) {
  const used = ranges.slice(ranges.findIndex((range) => range.methods), ranges.findLastIndex((range) => range.methods) + 1);
  /** @type {{label: string, count: number, sign: ?number, state: State}[]} */
  const bars = used.map(({ least, most, methods: count }) => ({
    label: rangeLabel(least, most), count, sign: least ?? most, state: { bytes: `${least ?? ""}..${most ?? ""}` },
  }));
  const { unsized } = overview;
  if (unsized && bars.length) bars.push({ label: "unknown", count: unsized, sign: null, state: { kind: "unsized" } });
  const longest = Math.max(...bars.map(({ count }) => count));
  const rows = bars.map(({ label, count, sign, state }) => {
    const row = chartRow(count, state, element("span", "number", label), bar(count, longest, sign), element("span", "number stated", number(count)));
    return count ? Object.assign(row, { ariaLabel: `${label} bytes: ${counted(count, "method")}` }) : row;
  });
  fillPanel("histogram", rows);
  fill("histogram-note", overview.is_posted ? "methods whose code is shown, by bytes" : "changed methods, by bytes");
}

/** @param {{file: string, variant: ?string, size_delta: ?number, size_pct: ?number, changed: ?number, methods: number, of: number}[]} files */
function drawFiles(files) {
  const longest = Math.max(...files.map((file) => Math.abs(file.size_delta ?? 0)));
  const areStated = files.some((file) => file.changed === null);
  const rows = files.map(({ file, variant, size_delta: delta, size_pct: percent, changed, methods: listed }) => {
    const count = changed || listed;
    return chartRow(
      count, { file, variant: variant ?? undefined, kind: changed ? "changed" : undefined },
      element("span", "code", dotted(file, variant), bar(Math.abs(delta ?? 0), longest, delta)),
      element("span", `number ${trend(delta)}`, signed(delta)), element("small", "number", signedPercent(percent)),
      element("span", "number stated", `${number(count)} ${changed ? "changed" : "listed"}`),
    );
  });
  fillPanel("files", rows, areStated ? 6 : 9);
  if (areStated) byId("verdict").before(byId("files-panel"));
  const largest = files.length < files[0]?.of && `; the first ${files.length} of ${number(files[0].of)}`;
  fill("files-note", areStated ? "in bytes, as the report states" : "bytes of paired methods", largest);
}

export async function drawCharts() {
  drawHistogram(await readPart("histogram"));
  drawFiles(await readPart("files"));
}
