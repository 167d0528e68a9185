// Draws the page, and binds its buttons and keys.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The style sheet follows the system until the button is pressed. @returns {boolean} */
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

/** @type {Object<string, () => void>} */
const BUTTONS = {
  theme: switchTheme,
  "to-methods": focusSearch,
  chosen: () => choose("", null),
  more: () => focusRow(byId("methods").tBodies[0].rows.length),
  "previous-edit": () => moveToEdit(-1),
  "next-edit": () => moveToEdit(1),
  "previous-method": () => moveToMethod(-1),
  "next-method": () => moveToMethod(1),
  close: () => byId("viewer").close(),
};
const PAGE_KEYS = { "/": focusSearch, j: () => moveToRow(1), k: () => moveToRow(-1) };
const SEARCH_KEYS = { Enter: () => focusRow(0), ArrowDown: () => focusRow(0) };
const VIEWER_KEYS = { j: BUTTONS["next-method"], k: BUTTONS["previous-method"], n: BUTTONS["next-edit"], p: BUTTONS["previous-edit"] };

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const keys = byId("viewer").open ? VIEWER_KEYS : event.target === byId("search") ? SEARCH_KEYS : PAGE_KEYS;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

function openLinkedMethod() {
  const method = methods.find(({ id }) => location.hash === `#method-${id}`);
  if (method) openDiff(method);
}

// j and k may have moved on from the row that opened the diff.
function returnToTable() {
  if (byId("viewer").open) return;
  history.replaceState(null, "", location.href.split("#")[0]);
  if (document.activeElement.closest("#methods")) focusRow(table.rows.indexOf(viewer.method));
}

prefersDark.onchange = showTheme;
showTheme();
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
byId("viewer").onclose = returnToTable;
addEventListener("keydown", handleKey);
addEventListener("hashchange", openLinkedMethod);
showOverview();
showTable();
openLinkedMethod();
