// The head of the page: what was compared, the verdict, the totals, and where a profile's time went.
import { countLink, link, stateOfMethod } from "./address.js";
import { WHY_LEFT_OUT, isLeftOut, methods, methodsById, overview, profiles, readPart } from "./data.js";
import { breakable, byId, element, fill, fillPanel } from "./dom.js";
import { UNKNOWN, counted, dotted, number, share, signed, signedPercent, trend } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Profile, Stated } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** @param {string} title @param {Child} figure @param {?number} delta @param {(Child | Child[])[]} notes */
function card(title, figure, delta, ...notes) {
  const lines = notes.map((note) => note && element("p", "muted", ...[note].flat()));
  return element("div", "card", element("h2", "", title), element("strong", trend(delta), figure), ...lines);
}

/** @param {number} count @param {string} kind */
const kindLink = (count, kind, text = `${number(count)} ${kind}`) => (count ? countLink("", { kind }, text) : text);

/** @param {Stated} stated */
function statedCard({ target, collection, metric, base_total: base, diff_total: diff, delta, ...stated }) {
  const isSize = metric === "CodeSize";
  const counts = Object.entries(stated).flatMap(([name, count]) => (count === null || (name === "missed" && !count) ? [] : `${number(count)} ${name}`));
  return card(
    `${dotted(target, collection, isSize ? "Code size" : metric)}, as the report states`,
    isSize && delta !== null ? counted(delta, "byte", signed) : signed(delta),
    delta,
    base !== null && dotted(`${number(base)} → ${number(diff)}`, base > 0 && delta !== null && signedPercent((100 * delta) / base)),
    counts.join(", "),
  );
}

function changedCard() {
  const { pairs, changed, regressed, improved, size_delta } = overview.totals;
  return card(
    overview.is_posted ? "Changed methods whose code it shows" : "Changed methods",
    kindLink(changed, "changed", number(changed)),
    null,
    !overview.is_posted && `of ${counted(pairs, "pair")}`,
    overview.real < changed && kindLink(overview.real, "real", `${number(overview.real)} really changed`),
    size_delta !== null && changed > 0 && [kindLink(regressed, "larger"), ", ", kindLink(improved, "smaller")],
    overview.is_posted > 0 && size_delta !== null && `${counted(size_delta, "byte", signed)} in these alone`,
  );
}

function oneSidedCard() {
  const { totals } = overview;
  const bytes = (/** @type {?number} */ size) => size !== null && size > 0 && ` (${counted(size, "byte")})`;
  const inFiles = (/** @type {"base" | "diff"} */ side) =>
    totals[`${side}_only_files`] > 0 &&
    `${number(totals[`${side}_only_methods`])} of them in ${counted(totals[`${side}_only_files`], "file")} that only the ${side} has`;
  return card(
    "On one side only", number(totals.added + totals.removed), null,
    [kindLink(totals.added, "added"), bytes(totals.added_size)], inFiles("diff"),
    [kindLink(totals.removed, "removed"), bytes(totals.removed_size)], inFiles("base"),
    totals.unknown > 0 && ["Besides, ", kindLink(totals.unknown, "unknown", `${number(totals.unknown)} not compared`)],
  );
}

/** The sums of the few methods that a posted report shows would be taken for those of the run, so they get no card. */
function totalCards() {
  const { totals } = overview;
  const hasOthers = totals.added + totals.removed + totals.unknown > 0;
  if (overview.is_posted) return [...overview.stated.map(statedCard), totals.pairs > 0 && changedCard(), hasOthers && oneSidedCard()];
  const { size_delta: delta, perf_score_geomean_pct: score, changed_perf_score_geomean_pct: changedScore } = totals;
  return [
    ...overview.stated.map(statedCard),
    delta === null
      ? card("Code size of paired methods", UNKNOWN, null, "No pair has a size on both sides")
      : card("Code size of paired methods", counted(delta, "byte", signed), delta, signedPercent(totals.size_pct),
        `${number(totals.base_size)} → ${number(totals.diff_size)}`),
    score !== null &&
      card("PerfScore, geometric mean", signedPercent(score), score, "over all pairs",
        changedScore !== null && `${signedPercent(changedScore)} over changed pairs`),
    changedCard(),
    oneSidedCard(),
  ];
}

/** @param {number} id @param {State} state @param {string} [text] By default the method's name. */
export function methodLink(id, state, text) {
  const method = methodsById.get(id);
  if (!method) return element("span", "muted", "(left out: raise --methods)");
  return link(text ? "" : "code", { ...stateOfMethod(method), ...state }, ...breakable(text ?? method.name));
}

/** As when a profile is given as both sides, to look at it alone. */
const isOneDump = overview.dumps.every(({ path, filter }) => path === overview.dumps[0].path && filter === overview.dumps[0].filter);

/** @param {Profile} profile */
function profileItem({ dump, source, method, share: percent, instruction }) {
  const side = isOneDump ? "" : dump;
  const item = element("dl", `profile ${side && `of-${side}`}`, element("div", "source", element("strong", "", side), ` ${source}`));
  item.append(
    element("dt", "", "Hottest method"),
    method === null
      ? element("dd", "muted", "Unknown: the file does not show how all samples divide among methods.")
      : element("dd", "", methodLink(method, {}), element("small", "", ` ${share(percent)} of this profile`)),
  );
  if (!instruction) return item;
  const { text, seq, profile_pct, method_pct } = instruction;
  const target = methodLink(instruction.method, { at: `${dump}:${seq}` }, text.replace(/ <.*/, ""));
  target.classList.add("code");
  const where = instruction.method === method ? "" : ` of ${methodsById.get(instruction.method)?.name ?? "a method that is left out"}`;
  const amount = profile_pct === null ? `${share(method_pct)} of its method` : `${share(profile_pct)} of this profile`;
  item.append(element("dt", "", "Hottest instruction"), element("dd", "", target, element("small", "", ` ${amount}, at instruction ${seq}${where}`)));
  return item;
}

function limitNotices() {
  const unlisted = overview.methods - overview.listed;
  const withoutDiff = methods.filter(isLeftOut).length;
  return [
    unlisted > 0 &&
      element("p", "", `Left out of the list: ${number(unlisted)} of ${counted(overview.methods, "method")}, the least important ` +
        "(raise --methods). Totals and charts cover all."),
    withoutDiff > 0 &&
      element("p", "", "Left out: the diffs of ", countLink("", { kind: "left-out" }, counted(withoutDiff, "method")),
        `, the least important. ${WHY_LEFT_OUT}`),
  ];
}

export async function drawSummary() {
  for (const { dump, path, filter, listings, event } of overview.dumps) {
    const notes = dotted(filter, counted(listings, "listing"), event && `heat: ${event}`);
    byId("dumps").append(element("dt", "muted", dump), element("dd", "", element("span", "code", path), " ", element("small", "", notes)));
  }
  /** @type {{kind: string, line: string}[]} */
  const opening = await readPart("verdict");
  // A posted report without code has nothing to judge, and a caveat says so.
  const lines = overview.is_posted && !overview.totals.pairs ? opening.filter(({ kind }) => kind !== "verdict") : opening;
  fill("verdict", ...lines.map(({ kind, line }) => element("p", kind === "verdict" ? "" : "notice", line)));
  /** @type {string[]} */
  const notices = await readPart("notices");
  fill("notices", ...limitNotices(), ...notices.map((notice) => element("p", "", notice)));
  fill("totals", ...totalCards());
  if (overview.stated.length) byId("verdict").before(byId("totals"));
  if (overview.is_posted) {
    byId("verdict").querySelector("p:not(.notice)")?.before(element("h2", "", "In the code that the report shows"));
  }
  fillPanel("profiles", profiles.filter(({ dump }) => !isOneDump || dump === "base").map(profileItem), 6);
  fill("version", overview.version);
}
