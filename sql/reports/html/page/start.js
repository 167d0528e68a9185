// Draws the page, follows its address, and binds its buttons and keys.
import { NO_METHOD, addressOf, carryView, change, currentState, visit } from "./address.js";
import { drawCauses } from "./causes.js";
import { drawCharts } from "./charts.js";
import { overview } from "./data.js";
import { byId } from "./dom.js";
import { keepingEdit, nextEdit, nextMark, previousEdit } from "./edit_keys.js";
import { drawList, focusRow, list, moveToRow, pageOf, prepareList, search } from "./list.js";
import { drawSummary } from "./summary.js";
import { copyDiff, dialog, drawCode, moveToMethod, narrowScreen, openViewer, switchView, unfoldAll, viewer } from "./viewer.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The style sheet follows the system until the button is pressed. */
function isDark() {
  const chosen = document.documentElement.style.colorScheme;
  return chosen ? chosen === "dark" : prefersDark.matches;
}

function showTheme() {
  byId("theme").ariaPressed = String(isDark());
}

function switchTheme() {
  document.documentElement.style.colorScheme = isDark() ? "light" : "dark";
  showTheme();
}

/** The address that each part was last drawn for. A part that stays keeps its focus and its scroll position. */
const drawn = { list: "", method: "", view: "" };

async function followAddress() {
  const state = currentState();
  const listState = { ...state, ...NO_METHOD };
  const before = { ...drawn };
  Object.assign(drawn, { list: JSON.stringify(listState), method: state.method ? addressOf({ ...state, view: undefined }) : "", view: state.view ?? "" });
  if (drawn.list !== before.list) drawList(listState);
  if (drawn.view !== before.view) carryView();
  document.title = `jitsql: ${state.method ?? Array.from(new Set(overview.dumps.map(({ path }) => path))).join(" → ")}`;
  if (!drawn.method) dialog.close();
  else if (drawn.method !== before.method) await openViewer(state);
  else if (drawn.view !== before.view) keepingEdit(drawCode);
}

/** @param {HTMLElement} target */
function goToList(target) {
  byId("methods-panel").scrollIntoView();
  target.focus({ preventScroll: true });
}

/** The browser would follow these links by itself, but would not bring the list into view. @param {MouseEvent} event */
function followLink(event) {
  const anchor = event.target instanceof Element && event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const repeatsJump = dialog.open && anchor.hash === location.hash;
  visit(anchor.hash || "#");
  if (repeatsJump) nextMark();
  if (!currentState().method) goToList(byId("methods-heading"));
}

/** The next and previous keys may have moved on from the row that opened the diff. */
function returnToList() {
  if (dialog.open) return;
  if (currentState().method) change(NO_METHOD);
  const index = viewer.method ? list.rows.indexOf(viewer.method) : -1;
  const isFocusFree = document.activeElement === document.body || document.activeElement?.closest("#rows, #viewer");
  if (isFocusFree && pageOf(index) === pageOf(list.first)) focusRow(index);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  theme: switchTheme,
  "to-methods": () => goToList(search),
  "previous-edit": previousEdit,
  "next-edit": nextEdit,
  "next-mark": nextMark,
  "previous-method": () => moveToMethod(-1),
  "next-method": () => moveToMethod(1),
  view: switchView,
  unfold: unfoldAll,
  copy: copyDiff,
  close: () => dialog.close(),
};

/** @returns {Record<string, () => void>} */
function keysInForce() {
  const [down, up] = [() => moveToRow(1), () => moveToRow(-1)];
  if (document.activeElement === search) return { Enter: down, ArrowDown: down };
  if (document.activeElement?.matches("select, textarea")) return {};
  if (dialog.open) return Object.fromEntries(Array.from(dialog.querySelectorAll("button"), (node) => [node.ariaKeyShortcuts, () => node.click()]));
  const keys = { "/": BUTTONS["to-methods"], j: down, k: up };
  // Above the list, the arrows scroll as they do on any page.
  const isAtList = document.activeElement?.closest("#methods-panel") || byId("methods-panel").getBoundingClientRect().top < innerHeight / 2;
  return isAtList ? { ...keys, ArrowDown: down, ArrowUp: up } : keys;
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const action = keysInForce()[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  event.preventDefault();
  action();
}

showTheme();
await drawSummary();
await drawCauses();
await drawCharts();
prepareList();
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
prefersDark.onchange = showTheme;
narrowScreen.onchange = () => keepingEdit(drawCode);
dialog.onclose = returnToList;
addEventListener("click", followLink);
addEventListener("keydown", handleKey);
for (const event of ["hashchange", "navigated"]) addEventListener(event, followAddress);
byId("loading").remove();
byId("page").hidden = false;
await followAddress();
if (list.filters.length || currentState().sort || currentState().page) byId("methods-panel").scrollIntoView();
