// What `jitsql explain` lists: effects, classes of change, the methods to look at first, edits and calls.
import { countLink } from "./address.js";
import { origin } from "./columns.js";
import { methodsById, overview, readPart } from "./data.js";
import { breakable, element, fill, fillPanel } from "./dom.js";
import { editKey, groupOf } from "./filters.js";
import { methodLink } from "./summary.js";
import { CLASSES, INDIRECT, counted, dotted, number, signed, trend } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Child } from "./dom.js" */

/** @param {Child[]} children */
const numberCell = (...children) => element("td", "number", ...children);

/** @param {number} count @param {State} state @param {string} what For those who cannot see the headings. */
function methodsCell(count, state, what) {
  const ariaLabel = `${counted(count, "method")} ${what}`;
  return numberCell(count ? Object.assign(countLink("", state, number(count)), { ariaLabel }) : element("span", "muted", "0"));
}

/** @param {{effect: string} & Record<"base_count" | "diff_count" | "delta" | "methods_up" | "methods_down", number>} row */
function effectRow({ effect, base_count, diff_count, delta, methods_up, methods_down }) {
  return element(
    "tr", "", element("td", "", effect),
    element("td", "number muted roomy", `${number(base_count)} → ${number(diff_count)}`),
    numberCell(signed(delta)),
    methodsCell(methods_up, { more: effect }, `with more: ${effect}`),
    methodsCell(methods_down, { fewer: effect }, `with fewer: ${effect}`),
  );
}

/** @param {string} name @param {string} meaning @param {number} count @param {State} state @param {?number} [delta] */
function classRow(name, meaning, count, state, delta) {
  return element(
    "tr", "", element("td", "", element("strong", "", name), " ", element("small", "", meaning)),
    methodsCell(count, state, `of the class ${name}`),
    element("td", `number ${trend(delta ?? null)}`, delta !== undefined && signed(delta)),
  );
}

function classRows() {
  const rows = overview.classes.map(({ change, pairs, size_delta }) => classRow(change, CLASSES[change], pairs, { change }, size_delta));
  const noisy = groupOf("with", "noise")?.details.size;
  const across = [];
  if (overview.equivalent) {
    across.push(classRow("equivalent", "of any class: proved to do the same with their values", overview.equivalent, { kind: "equivalent" }));
  }
  if (noisy) across.push(classRow("noise", "of any class: known churn, which the edits and calls below leave out", noisy, { with: "noise" }));
  across[0]?.classList.add("apart");
  return [...rows, ...across];
}

/** The first few of a group, each with what is wrong in it. @param {string} id @param {string} name */
function drawSuspects(id, name) {
  const members = Array.from(groupOf("with", name)?.details ?? []);
  const items = members.slice(0, 3).map(([member, detail]) => {
    const method = methodsById.get(member);
    return element("li", "", methodLink(member, { with: name }), element("small", "", dotted(String(detail), method && origin(method))));
  });
  fillPanel(id, items);
  fill(`${id}-count`, members.length > 0 && countLink("", { with: name }, counted(members.length, "method")));
}

/** @param {{signature: string, methods: number, hunks: number, example: number}} edit */
function editCard({ signature, methods: count, hunks, example }) {
  const MOST_LINES = 5;
  const edit = editKey(signature);
  const lines = signature.split("\n");
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, Infinity, `… and ${lines.length - MOST_LINES + 1} more lines`);
  const counts = element("span", "", countLink("", { edit }, counted(count, "method")), `, ${counted(hunks, "time")}`);
  return element(
    "div", "edit", element("p", "", counts, methodsById.has(example) && methodLink(example, { edit }, "Example")),
    ...lines.map((line) => element("div", `code ${{ "-": "removed", "+": "added" }[line[0]] ?? ""}`, line)),
  );
}

/** @param {{callee: ?string, added: number, removed: number, methods: number}} row */
function callRow({ callee, added, removed, methods: count }) {
  const call = callee ?? INDIRECT;
  return element(
    "tr", "", element("td", "code", ...breakable(call)),
    numberCell(added > 0 && signed(added)), numberCell(removed > 0 && signed(-removed)),
    methodsCell(count, { call }, `with other calls of ${call}`),
  );
}

export async function drawCauses() {
  fillPanel("effects", (await readPart("effects")).map(effectRow), 5);
  fillPanel("classes", classRows());
  drawSuspects("divergences", "divergence");
  drawSuspects("loops", "worse loops");
  fillPanel("edits", (await readPart("edits")).map(editCard), 6);
  fillPanel("calls", (await readPart("calls")).map(callRow), 5);
}
