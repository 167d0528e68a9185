// The list of methods, a page at a time, with its filters and what it lacks.
import { NO_METHOD, change, currentState, link, stateOfMethod } from "./address.js";
import { COLUMNS, orderOf, origin, sortRows } from "./columns.js";
import { WHY_LEFT_OUT, isLeftOut, methods, overview, profiles } from "./data.js";
import { breakable, button, byId, element, fill, find } from "./dom.js";
import { KINDS, detailOf, filtersOf, methodsPassing, withoutFilters } from "./filters.js";
import { CLASSES, STATUSES, UNKNOWN, counted, number } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Column } from "./columns.js" */
/** @import { Method } from "./data.js" */
/** @import { Filter } from "./filters.js" */

const PAGE_ROWS = 100;

export const search = find("search", HTMLInputElement);
const kindChoice = find("kind", HTMLSelectElement);
const classChoice = find("change", HTMLSelectElement);

/** What is drawn. `rows` has all pages, and `first` is the place of this page's first. */
export const list = { rows: /** @type {Method[]} */ ([]), filters: /** @type {Filter[]} */ ([]), first: 0 };

/** @param {number} index */
export const pageOf = (index) => (index < PAGE_ROWS ? undefined : String(Math.floor(index / PAGE_ROWS) + 1));

/** @param {Method} method @param {State} state */
function methodRow(method, state) {
  const details = list.filters.map(({ group }) => group && element("small", "detail", detailOf(group, method)));
  const name = link("code", { ...state, ...stateOfMethod(method) }, ...breakable(method.name));
  const cells = COLUMNS.map((column) => {
    const cell = column.cell?.(method) ?? element("td", "name", name, element("small", "", origin(method)), ...details);
    if (!column.isText) cell.dataset.title = column.title;
    cell.classList.toggle("unknown", cell.textContent === UNKNOWN);
    return cell;
  });
  return element("tr", "", ...cells);
}

function whyNoMethods() {
  if (overview.methods) return "No method is listed.";
  if (overview.is_posted) return "The posted report names no method whose size changed.";
  return overview.totals.pairs ? "No method differs." : "No method could be compared.";
}

/** @param {State} state */
function whyEmpty(state) {
  if (!methods.length) return [whyNoMethods()];
  const unknown = list.filters.find((filter) => filter.isUnknown);
  const searched = list.filters.filter(({ name }) => name === "q");
  const elsewhere = searched.length ? methodsPassing(searched).length : 0;
  const unlisted = overview.totals.same - methods.filter(KINDS.same.test).length;
  return [
    unknown ? `The link asks for “${unknown.label}”, which this page does not have. ` : "No listed method matches. ",
    searched.length > 0 && !elsewhere && unlisted > 0 && `Methods that are the same on both sides (${number(unlisted)}) are not listed. `,
    searched.length > 0 && !elsewhere && overview.is_posted > 0 && "A posted report names only some of the methods that changed. ",
    elsewhere > 0 && link("action", { ...withoutFilters(state), q: state.q }, `Show the ${counted(elsewhere, "method")} that the search alone finds`),
    link("action clear", withoutFilters(state), "Clear the filters"),
  ];
}

function whatIsLacking() {
  const unlisted = overview.methods - overview.listed;
  const withoutDiff = list.rows.filter(isLeftOut).length;
  return [
    unlisted > 0 &&
      element("p", "notice", `Left out of this list: ${number(unlisted)} of ${counted(overview.methods, "method")}, the least important ` +
        "(raise --methods). The counts above include them, and a search cannot find them."),
    withoutDiff > 0 && element("p", "notice", `Left out: the diffs of ${number(withoutDiff)} of these methods, each marked so. ${WHY_LEFT_OUT}`),
  ];
}

/** @param {State} state */
function orderInWords(state) {
  const order = orderOf(state.sort);
  const isSectioned = order?.column.section && new Set(profiles.map(({ dump }) => dump)).size < profiles.length;
  if (order) return isSectioned ? ", sorted within each profile" : "";
  return list.rows.length > 1 ? ", the most notable first" : "";
}

/** @param {State} state */
function drawControls(state) {
  if (search.value !== (state.q ?? "")) search.value = state.q ?? "";
  for (const choice of [kindChoice, classChoice]) {
    choice.value = state[choice.id] ?? "";
    choice.selectedIndex = Math.max(0, choice.selectedIndex);
  }
  const shown = [search, kindChoice, classChoice].filter((control) => control.value).map((control) => control.name);
  const chips = list.filters.filter(({ name }) => !shown.includes(name)).map(({ name, label }) => {
    const chip = link("chip", { ...state, [name]: undefined, page: undefined }, element("span", "", label), " ×");
    return Object.assign(chip, { title: label, ariaLabel: `Remove the filter ${label}` });
  });
  fill("chips", ...chips);
  const order = orderOf(state.sort);
  COLUMNS.forEach((column, i) => {
    byId("headings").children[i].ariaSort = order?.column !== column ? null : order.direction > 0 ? "ascending" : "descending";
  });
}

/** @param {State} state */
function drawPager(state) {
  const end = Math.min(list.first + PAGE_ROWS, list.rows.length);
  const pageLink = (/** @type {number} */ index, /** @type {string} */ text) => link("action", { ...state, page: pageOf(index) }, text);
  fill(
    "pager",
    list.first > 0 && pageLink(list.first - PAGE_ROWS, "← Previous"),
    list.rows.length > PAGE_ROWS && element("span", "muted", `${number(list.first + 1)} to ${number(end)} of ${number(list.rows.length)}`),
    end < list.rows.length && pageLink(end, "Next →"),
  );
}

/** @param {State} state Without a method. */
export function drawList(state) {
  list.filters = filtersOf(state);
  list.rows = methodsPassing(list.filters);
  const order = orderOf(state.sort);
  if (order) sortRows(list.rows, order.column, order.direction);
  const page = Math.min(Math.floor(Number(state.page)) || 1, Math.ceil(list.rows.length / PAGE_ROWS));
  list.first = (Math.max(1, page) - 1) * PAGE_ROWS;
  drawControls(state);
  fill("count", `${number(list.rows.length)} of ${number(methods.length)}${orderInWords(state)}`);
  fill("lacking", ...whatIsLacking());
  fill("rows", ...list.rows.slice(list.first, list.first + PAGE_ROWS).map((method) => methodRow(method, state)));
  fill("empty", ...(list.rows.length ? [] : whyEmpty(state)));
  byId("methods").hidden = !list.rows.length;
  drawPager(state);
}

/** @param {number} index Among the rows of all pages. */
export function focusRow(index) {
  if (!list.rows[index]) return;
  if (pageOf(index) !== pageOf(list.first)) change({ page: pageOf(index) }, true);
  byId("rows").children[index - list.first].querySelector("a")?.focus();
}

/** @param {number} step */
export function moveToRow(step) {
  const row = document.activeElement?.closest("#rows tr");
  const firstInView = Array.from(byId("rows").children).findIndex((node) => node.getBoundingClientRect().top >= 0);
  const index = list.first + (row instanceof HTMLTableRowElement ? row.sectionRowIndex + step : Math.max(0, firstInView));
  if (index < 0) search.focus();
  focusRow(index);
}

/** A third press gives the first order back. @param {Column} column */
function sortBy({ key, isText }) {
  const turns = isText ? [key, `-${key}`] : [`-${key}`, key];
  change({ sort: turns[turns.indexOf(currentState().sort ?? "") + 1], page: undefined });
}

/** @param {Record<string, string>} meanings */
const definitions = (meanings) => Object.entries(meanings).flatMap(([name, meaning]) => [element("dt", "", name), element("dd", "", meaning)]);

export function prepareList() {
  const kinds = Object.entries(KINDS).filter(([kind, { test }]) => methods.some(test) && (kind !== "with-diff" || methods.some(isLeftOut)));
  kindChoice.append(...kinds.map(([kind, { label }]) => new Option(label, kind)));
  classChoice.append(...overview.classes.map((row) => new Option(row.change, row.change)));
  classChoice.hidden = !overview.classes.length;
  byId("controls").hidden = !methods.length;
  const statuses = Object.entries(STATUSES).filter(([status]) => methods.some((method) => method.status === status));
  fill("legend", ...definitions(CLASSES), ...definitions(Object.fromEntries(statuses)));
  fill("headings", ...COLUMNS.map((column) => element("th", column.isText ? "" : "number", button("plain", () => sortBy(column), column.title))));

  // One search is one step of the history, however many keys it took.
  search.oninput = () => change({ ...NO_METHOD, q: search.value, page: undefined }, Boolean(currentState().q && search.value));
  for (const choice of [kindChoice, classChoice]) choice.onchange = () => change({ [choice.id]: choice.value, page: undefined });
}
