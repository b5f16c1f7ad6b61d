// The present row: fetching it, editing it, and taking edits back.

import { byId, element } from "./dom.js";
import { ask, inTurn, warn } from "./server.js";
import { draw, highlight, revealCursor } from "./stage.js";
import { select, shownLines, state } from "./state.js";

export const steps = { undo: [], redo: [] };

const context = () => ({ hidden: [...state.hidden], unaided: state.unaided || null });

export async function visit(row = state.view.row) {
  show(await ask("view", { ...context(), row }));
}

export async function edit(action, fields = {}) {
  const { row, version } = state.view;
  const step = await save("edit", { row, version, action, ...fields });
  if (step === null) return;
  steps.undo.push(step);
  steps.redo.length = 0;
}

export async function revert(from, to) {
  if (!steps[from].length) throw new Error(`There is nothing to ${from}.`);
  steps[to].push(await save("revert", { step: steps[from].pop() }));
}

async function save(name, fields) {
  byId("saved").textContent = "";
  try {
    const view = await ask(name, { ...context(), ...fields });
    show(view);
    byId("saved").textContent = view.step === null ? "" : "Saved";
    return view.step;
  } catch (error) {
    if (error.isConflict && !error.isStale) await visit();
    throw error;
  }
}

function show(view) {
  const isAnotherRow = view.row !== state.view?.row;
  state.view = view;
  const lines = shownLines();
  if (isAnotherRow || !lines.some((line) => line.language === state.cursor?.language)) {
    const line = lines.find((own) => own.language === state.about.target) ?? lines[0];
    Object.assign(state, { cursor: null, held: null });
    if (line) select(line.language, state.job.firstWord(line));
  }
  state.bracket = null;
  byId("title").textContent = `Row ${view.id}`;
  byId("checked").hidden = !view.isChecked;
  byId("languages").replaceChildren(...state.about.languages.map(languageSwitch));
  history.replaceState(null, "", `#${encodeURIComponent(view.id)}`);
  if (view.trouble) warn(view.trouble);
  dispatchEvent(new Event("rowshown"));
  draw();
  highlight();
  if (isAnotherRow) revealCursor();
}

function languageSwitch(language) {
  const isLast = !state.hidden.has(language) && state.hidden.size === state.about.languages.length - 1;
  const toggle = () => {
    if (!state.hidden.delete(language)) state.hidden.add(language);
    return visit();
  };
  const properties = { ariaPressed: !state.hidden.has(language), disabled: isLast, title: "Show or hide this line" };
  return element("button", { ...properties, onclick: () => inTurn(toggle) }, language);
}

export function exportDrawing() {
  const href = URL.createObjectURL(new Blob([state.view.svg], { type: "image/svg+xml" }));
  element("a", { href, download: `row-${state.view.id}.svg` }).click();
  URL.revokeObjectURL(href);
}
