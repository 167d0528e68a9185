// Makes and finds elements. Data only ever becomes text nodes, so no name can be taken for markup.

/** @typedef {Node | string | false | null | undefined} Child One that is no node or text is skipped. */

/** Controls and the marks of bidirectional text, which could hide or reorder a part of a line. */
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** @param {string} text */
const spellOut = (text) => text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** @param {Child[]} children */
const nodesOf = (children) => children.flatMap((child) => (typeof child === "string" ? spellOut(child) : child || []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...nodesOf(children));
  return node;
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
export function button(classes, action, ...children) {
  const node = element("button", classes, ...children);
  node.onclick = action;
  return node;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const node = document.getElementById(id);
  if (node instanceof kind) return node;
  throw new Error(`the page lacks #${id}`);
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @param {string} id @param {Child[]} children */
export function fill(id, ...children) {
  byId(id).replaceChildren(...nodesOf(children));
}

/**
 * Fills `#ID` with the items, and hides `#ID-panel` if there are none. A button shows those past the first few.
 * @param {string} id @param {HTMLElement[]} items @param {number} few
 */
export function fillPanel(id, items, few = Infinity) {
  const panel = byId(`${id}-panel`);
  panel.hidden = !items.length;
  fill(id, ...items);
  const rest = items.slice(few);
  if (rest.length < 2) return;
  const toggle = button("link more", () => expand(toggle.ariaExpanded !== "true"));
  const expand = (/** @type {boolean} */ isExpanded) => {
    for (const item of rest) item.hidden = !isExpanded;
    toggle.ariaExpanded = String(isExpanded);
    toggle.textContent = isExpanded ? "Show fewer" : `Show ${rest.length} more`;
  };
  expand(false);
  panel.append(toggle);
}

/** A long name then breaks between its parts. @param {string} name */
export const breakable = (name) => name.split(/(?<=[(,:])/).flatMap((part) => [part, element("wbr", "")]);

/** The square root keeps small shares visible. @param {?number} percent @param {string} text */
export function heatCell(percent, text) {
  const cell = element("td", "heat number", text);
  if (percent) cell.style.setProperty("--share", `${Math.min(100, 10 * Math.sqrt(percent))}%`);
  return cell;
}
