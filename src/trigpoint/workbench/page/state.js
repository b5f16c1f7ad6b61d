// What this tab is looking at.

export const state = {
  about: null, // the server's description of the files
  job: null, // annotate.js or correct.js
  view: null, // the present row
  hidden: new Set(), // languages
  unaided: false,
  zoom: null, // none: fit the width, within limits
  cursor: null, // { language, word }
  anchor: 0, // the other end of the selected words
  bracket: null, // the selected one, if the words were selected through it
  held: null, // { language } with a bracket's { number } or a { word }
};

export const lineOf = (language) => state.view.lines.find((line) => line.language === language);

export const shownLines = () =>
  state.view.lines.filter((line) => line.words.length && !state.hidden.has(line.language));

export function selection() {
  const { language, word } = state.cursor;
  return { language, start: Math.min(word, state.anchor), end: Math.max(word, state.anchor) + 1 };
}

export function select(language, word, anchor = word, bracket = null) {
  Object.assign(state, { cursor: { language, word }, anchor, bracket });
}

/** The words of other lines that a word is linked to. */
export function partnersOf({ language, word }) {
  return state.view.links.flatMap(([first, second, links]) =>
    links.flatMap(([one, other, probability]) => {
      if (first === language && one === word) return { language: second, word: other, probability };
      return second === language && other === word ? { language: first, word: one, probability } : [];
    }),
  );
}
