// Correcting arguments and word links, and showing why a word got its label.

import { doubt, element, faint, isolated, tableRow } from "./dom.js";
import { mark, partsOf } from "./stage.js";
import { lineOf, partnersOf, select, state } from "./state.js";
import { edit } from "./tuple.js";

const KEYED_FUNCTIONS = 9;

const wordAt = (language, word) => isolated(lineOf(language).words[word]);
const rolesOf = ({ language, word }) => lineOf(language).arguments.filter((argument) => argument[1] === word);
const strength = (value) => [element("meter", { value }), value.toFixed(2)];

/** The held word; or, if there is none, the only verb that the cursor's word serves. */
function verb() {
  const { language, word } = state.cursor;
  if (state.held?.language === language && state.held.word !== word) return state.held.word;
  return rolesOf(state.cursor).length === 1 ? rolesOf(state.cursor)[0][0] : null;
}

async function label(name) {
  if (verb() === null) throw new Error("Hold the verb first: press Space on it, or drag from it to its argument.");
  await edit("argument", { ...state.cursor, verb: verb(), function: name });
  state.held = null;
}

async function switchLink() {
  const ends = [state.held, state.cursor];
  const target = ends.find((end) => end?.language === state.about.target);
  const source = ends.find((end) => end && end.language !== state.about.target);
  if (!target || !source)
    throw new Error(`A link joins a word of ${state.about.target} and one of a source: hold either.`);
  await edit("link", { language: source.language, source: source.word, target: target.word });
  state.held = null;
}

/** A word with several verbs is visited once for each, and that verb is held. */
function nextArgument() {
  const { language, word } = state.cursor;
  const pairs = lineOf(language).arguments.toSorted((one, other) => one[1] - other[1] || one[0] - other[0]);
  const isLater = ([predicate, head]) => head > word || (head === word && predicate > (verb() ?? -1));
  const next = pairs.find(isLater) ?? pairs[0];
  if (!next) return;
  select(language, next[1]);
  state.held = rolesOf(state.cursor).length > 1 ? { language, word: next[0] } : null;
}

function roles() {
  const { language, word } = state.cursor;
  const told = rolesOf(state.cursor).map(([predicate, , name, score]) =>
    faint(` · ${name} of `, wordAt(language, predicate), doubt(score)),
  );
  return element("h2", {}, wordAt(language, word), told.length ? told : faint(" · no argument"));
}

function voteRow({ language, source_word, link, source_verb, verb, verb_link, counts, ...vote }) {
  const cells = [faint(language), wordAt(language, source_word), strength(link)];
  if (!vote.function) return tableRow([...cells, faint("no argument")]);
  const role = [`${vote.function} of `, wordAt(language, source_verb)];
  if (verb === null) return tableRow([...cells, role, faint("its verb has no link")]);
  const verdict = element(
    "span",
    { className: counts ? "counts" : "faint" },
    counts ? "✓ " : "",
    wordAt(state.about.target, verb),
  );
  return tableRow([...cells, role, verdict, strength(verb_link)]);
}

function votes() {
  const cast = state.view.votes[state.cursor.word] ?? [];
  const rows = state.view.lines.flatMap(({ language, words }) => {
    const own = cast.filter((vote) => vote.language === language);
    if (language === state.about.target || own.length) return own.map(voteRow);
    return tableRow([faint(language), faint(words.length ? "no link" : "no translation")]);
  });
  const titles = ["", "linked to", "link", "which is", "so votes for", "verbs' link"];
  return element("table", { className: "votes" }, rows.length ? tableRow(titles, "th") : null, rows);
}

function links() {
  const row = ({ language, word, probability }) =>
    tableRow([faint(language), wordAt(language, word), strength(probability)]);
  return element("table", {}, partnersOf(state.cursor).map(row));
}

export default {
  commands: () => [
    { keys: ["e"], help: "Go to the next argument of this line", run: nextArgument },
    {
      keys: ["Space"],
      label: "Hold",
      help: "Hold this word: a verb, or one end of a link",
      run: () => (state.held = state.cursor),
    },
    ...state.about.functions.map((name, place) => ({
      keys: place < KEYED_FUNCTIONS ? [String(place + 1)] : [],
      label: name,
      help: `Make this word ${name} of the held verb, or of its own`,
      run: () => label(name),
    })),
    { keys: ["u"], label: "?", help: "Mark the pair as unsure", run: () => label("?") },
    { keys: ["x", "Delete"], label: "None", help: "Mark the pair as no argument", run: () => label(null) },
    { keys: ["l"], label: "Link", help: "Link this word and the held one, or remove their link", run: switchLink },
  ],

  /** The least certain argument. */
  firstWord: (line) => line.arguments.toSorted((one, other) => (one[3] ?? 0) - (other[3] ?? 0))[0]?.[1] ?? 0,

  highlight() {
    mark(partsOf(state.cursor.language, `.arc[data-word="${state.cursor.word}"][data-verb="${verb()}"]`), "selected");
    if (state.held) mark(partsOf(state.held.language, `.word[data-word="${state.held.word}"]`), "held");
  },

  inspect: () => [roles(), state.cursor.language === state.about.target ? votes() : links()],

  press({ kind, language, word, verb }) {
    select(language, word);
    if (kind === "arc") state.held = { language, word: verb };
  },

  drag() {},

  release(from, to) {
    if (from.kind !== "word" || to?.kind !== "word" || (from.language === to.language && from.word === to.word)) return;
    state.held = { language: from.language, word: from.word };
    select(to.language, to.word);
    return from.language === to.language ? null : switchLink();
  },
};
