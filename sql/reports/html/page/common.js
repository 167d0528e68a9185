// What the parts of the page share. Data only ever becomes text nodes, so no name can be taken for markup.

/**
 * A row of the table. The other names are those of `diff`.
 * @typedef {object} Method
 * @property {number} id
 * @property {string} name
 * @property {?string} base_name Only where it differs.
 * @property {string} file
 * @property {?string} tier
 * @property {?string} variant The target, collection, job and so on, which tell equal names apart.
 * @property {string} status
 * @property {?string} change
 * @property {?number} base_size
 * @property {?number} diff_size
 * @property {?number} size_delta
 * @property {?number} size_pct
 * @property {?number} perf_score_delta
 * @property {?number} perf_score_pct
 * @property {?number} base_heat Its percentage of the base side's profile.
 * @property {?number} diff_heat
 * @property {number} is_readable Whether there is code to show.
 * @property {number} has_diff Whether the page holds it.
 */

const UNKNOWN = "–";

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/** A row of html.sql. @param {string} id @returns {any} */
const data = (id) => JSON.parse(byId(`data-${id}`).textContent);

/** @param {string} tag @param {string} classes @param {...(Node|string)} children @returns {HTMLElement} */
function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...children);
  return node;
}

/** @param {string} classes @param {() => void} action @param {...(Node|string)} children @returns {HTMLElement} */
function plainButton(classes, action, ...children) {
  const button = element("button", `plain ${classes}`, ...children);
  button.onclick = action;
  return button;
}

/** @param {Intl.NumberFormatOptions} options @param {string} unit @returns {(value: ?number) => string} */
function numberFormat(options, unit = "") {
  // A small figure keeps a digit, so that a change never reads as zero.
  const usual = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2, ...options });
  const small = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 1, ...options });
  return (value) => (value === null ? UNKNOWN : (value && Math.abs(value) < 0.005 ? small : usual).format(value) + unit);
}

const number = numberFormat({});
const share = numberFormat({ minimumFractionDigits: 2 }, "%");
const signed = numberFormat({ signDisplay: "exceptZero" });
const signedScore = numberFormat({ signDisplay: "exceptZero", minimumFractionDigits: 2 });
const signedPercent = numberFormat({ signDisplay: "exceptZero", minimumFractionDigits: 2 }, "%");

/** @param {number} count @param {string} noun @param {(value: number) => string} format @returns {string} */
const counted = (count, noun, format = number) => `${format(count)} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

/** The class that colours a delta. @param {?number} delta @returns {string} */
const trend = (delta) => (delta > 0 ? "worse" : delta < 0 ? "better" : "");

/** The square root keeps small shares visible. @param {?number} percent @param {string} text @returns {HTMLElement} */
function heatCell(percent, text) {
  const cell = element("td", "heat number", text);
  if (percent) cell.style.setProperty("--share", `${Math.min(100, 10 * Math.sqrt(percent))}%`);
  return cell;
}

/** @param {Method} method @returns {string} */
const origin = (method) => [method.file, method.tier, method.variant].filter(Boolean).join(" · ");

const overview = data("overview");
const METHOD_KEYS = `id name base_name file tier variant status change base_size diff_size size_delta size_pct
  perf_score_delta perf_score_pct base_heat diff_heat is_readable has_diff`.split(/\s+/);
/** The most notable first. @type {Method[]} */
const methods = data("methods").map((/** @type {any[]} */ values) => Object.fromEntries(METHOD_KEYS.map((key, i) => [key, values[i]])));
