// How figures and classes of change are put in words.

export const UNKNOWN = "–";

/** Stands for the callee of a call that names none, as in html.sql. */
export const INDIRECT = "(indirect)";

/** @param {Intl.NumberFormatOptions} options @returns {(value: ?number) => string} */
function numberFormat(options, unit = "") {
  // A small figure keeps a digit, so that a change never reads as zero.
  const usual = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2, ...options });
  const small = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 1, ...options });
  return (value) => (value === null ? UNKNOWN : (value && Math.abs(value) < 0.005 ? small : usual).format(value) + unit);
}

export const number = numberFormat({});
export const share = numberFormat({ minimumFractionDigits: 2 }, "%");
export const signed = numberFormat({ signDisplay: "exceptZero" });
export const signedScore = numberFormat({ signDisplay: "exceptZero", minimumFractionDigits: 2 });
export const signedPercent = numberFormat({ signDisplay: "exceptZero", minimumFractionDigits: 2 }, "%");

/** @param {number} count @param {string} noun */
export const counted = (count, noun, format = number) => `${format(count)} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

/** @param {(string | false | null | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** The class that colours a delta. @param {?number} delta */
export const trend = (delta) => (!delta ? "" : delta > 0 ? "worse" : "better");

/** The values of `change`, deepest first. @type {Record<string, string>} */
export const CLASSES = {
  code: "other instructions, operands or data",
  unknown: "what differs is not shown, or could not be read",
  order: "the same instructions in another order",
  registers: "the same instructions with other registers, and perhaps other slots",
  stack: "the same instructions with other frame slots or another frame size",
  addresses: "only addresses, label numbers or the spelling of callees differ",
  comments: "only comments, spacing or stated figures differ",
};

/** What stands in place of a class for a row that is no changed pair. @type {Record<string, string>} */
export const STATUSES = {
  added: "only the diff side has it",
  removed: "only the base side has it",
  unknown: "not compared: it is damaged, unreadable, or hot on one side only",
  same: "the code is the same; it is listed for its samples",
  stated: "the posted report states its delta, and does not show its code",
};
