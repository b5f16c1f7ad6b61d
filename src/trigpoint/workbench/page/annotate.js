// Bracketing and linking a lean tuple.

import { element, faint, isolated, tableRow } from "./dom.js";
import { mark, partsOf, revealCursor } from "./stage.js";
import { lineOf, select, selection, shownLines, state } from "./state.js";
import { edit, visit } from "./tuple.js";

const bracketsOf = (language) => (lineOf(language).isProposal ? [] : lineOf(language).brackets);
const proposals = () =>
  shownLines()
    .filter((line) => line.isProposal)
    .map((line) => line.language);
const around = ({ language, start, end }) => bracketsOf(language).filter((own) => own.start <= start && end <= own.end);

/** The selected bracket, or else the innermost one around the selected words. */
function present() {
  const bracket = state.bracket ?? around(selection()).at(-1);
  if (!bracket) throw new Error("No bracket is around the selected words.");
  return { language: state.cursor.language, start: bracket.start, end: bracket.end, number: bracket.number };
}

function pick({ language, start, end, number }) {
  select(language, end - 1, start, { start, end, number });
}

function hold(bracket) {
  pick(bracket);
  state.held = { language: bracket.language, number: bracket.number };
}

function heldNumber() {
  const { language, number } = state.held ?? {};
  return language && bracketsOf(language).some((own) => own.number === number) ? number : null;
}

async function bracket() {
  if (state.bracket) return;
  await edit("bracket", selection());
  hold(present());
}

async function link(what, held) {
  await edit("link", { ...what, held: held.language, to: held.number });
  hold({ ...what, number: held.number });
}

function linkToHeld() {
  if (heldNumber() === null) throw new Error("Hold a bracket first: click it, or press Space inside it.");
  const words = selection();
  const same = around(words).findLast((own) => own.start === words.start && own.end === words.end);
  const known = state.bracket ?? (words.language === state.held.language ? null : same);
  const isLinked = known?.number === state.held.number;
  return isLinked ? null : link({ ...words, number: known?.number }, state.held);
}

function widen() {
  const enclosing = around(selection());
  const place = enclosing.findIndex((own) => own.number === state.bracket?.number);
  const next = enclosing.at(place > 0 ? place - 1 : -1);
  if (next) pick({ language: state.cursor.language, ...next });
}

function acceptLine() {
  const language = proposals().includes(state.cursor.language) ? state.cursor.language : proposals()[0];
  if (language && language !== state.cursor.language) select(language, 0);
  return edit("accept", { lines: language ? [language] : [] });
}

function switchProposals() {
  state.unaided = !state.unaided;
  return visit();
}

const phraseText = (line, number) =>
  line.brackets
    .filter((own) => own.number === number)
    .map(({ start, end }) => line.words.slice(start, end).join(" "))
    .join(" … ");

function group(number) {
  const note = (line) => faint(line.isProposal ? "proposed" : "");
  const row = (line) => tableRow([faint(line.language), isolated(phraseText(line, number) || "–"), note(line)]);
  return [element("h2", {}, `Holding ${number}`), element("table", {}, state.view.lines.map(row))];
}

function comparison({ differences }) {
  const rows = differences.map(([language, words, what]) => tableRow([faint(language), isolated(words), faint(what)]));
  return [element("h2", {}, rows.length ? "Differences" : "The two files agree"), element("table", {}, rows)];
}

function advice() {
  if (proposals().length) return "Dashed brackets are proposals. Enter accepts one line, and a accepts all.";
  if (state.unaided) return "Proposals are off. Select words and press b to bracket them.";
  return "Select words and press b to bracket them. Select their translation and press l to link it.";
}

export default {
  commands: () => [
    { keys: ["b"], label: "Bracket", help: "Bracket the selected words", run: bracket },
    { keys: ["e"], help: "Select the enclosing bracket, then the next larger", run: widen },
    {
      keys: ["Space"],
      label: "Hold",
      help: "Hold this bracket; a new one is held already",
      run: () => hold(present()),
    },
    {
      keys: ["l"],
      label: "Link",
      run: linkToHeld,
      help: "Give the selection the held index. In the held bracket's own line, this adds a piece or moves its ends",
    },
    {
      keys: ["u"],
      label: "Unlink",
      help: "Give this bracket an index to itself",
      run: () => edit("unlink", present()),
    },
    { keys: ["x", "Delete"], label: "Remove", help: "Remove this bracket", run: () => edit("remove", present()) },
    { keys: ["Enter"], label: "Accept line", help: "Accept the proposal for this line, or the next", run: acceptLine },
    {
      keys: ["a"],
      label: "Accept all",
      help: "Accept all proposals",
      run: () => edit("accept", { lines: proposals() }),
    },
    { keys: ["o"], help: "Switch proposals off or on", run: switchProposals },
    ...(state.about.orders.includes("disputed")
      ? [{ keys: ["t"], label: "Take theirs", help: "Take the other file's version", run: () => edit("adopt") }]
      : []),
  ],

  firstWord: () => 0,

  highlight() {
    const parts = (language, number) => partsOf(language, `.bracket[data-number="${number}"]`);
    if (state.bracket) mark(parts(state.cursor.language, state.bracket.number), "selected");
    for (const { language } of state.view.lines) mark(parts(language, heldNumber()), "held");
  },

  inspect: () => [
    ...(state.view.other ? comparison(state.view.other) : []),
    ...(heldNumber() === null ? [] : group(heldNumber())),
    element("p", {}, faint(advice())),
  ],

  async press(part, { shiftKey, button }) {
    const { kind, language, word, ...place } = part;
    const anchor = shiftKey && language === state.cursor.language ? state.anchor : word;
    if (kind === "word") return select(language, word, anchor);
    if (lineOf(language).isProposal) await edit("accept", { lines: [language] });
    if (button === 2 || shiftKey) return edit(shiftKey ? "unlink" : "remove", { language, ...place });
    hold(part);
  },

  drag({ kind, language, edge, start, end }, word) {
    if (kind !== "word" && !edge) return;
    const anchor = { start: end - 1, end: start }[edge] ?? state.anchor;
    select(language, word, anchor);
    if (word !== anchor) revealCursor();
  },

  release(from, to) {
    if (from.kind !== "bracket") return;
    const words = selection();
    const isUnmoved = words.start === from.start && words.end === from.end;
    if (from.edge) return isUnmoved ? hold(from) : link(words, from);
    if (to?.kind === "bracket" && to.number !== from.number && !lineOf(to.language).isProposal) return link(from, to);
  },
};
