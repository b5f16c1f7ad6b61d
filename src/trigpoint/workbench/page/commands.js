// The commands that every job has. One with a `label` gets a button, in the bar that `bar` names.

import { byId } from "./dom.js";
import { move, nextOrder } from "./rows.js";
import { middleOf, partsOf, resize, scale, wordNearest } from "./stage.js";
import { lineOf, select, shownLines, state } from "./state.js";
import { edit, exportDrawing, revert } from "./tuple.js";

const ZOOM_STEP = 1.15;

function goTo(word, isSelecting) {
  const { language } = state.cursor;
  const within = Math.min(Math.max(word, 0), lineOf(language).words.length - 1);
  select(language, within, isSelecting ? state.anchor : within);
}

function sideways(steps, isSelecting) {
  goTo(state.cursor.word + (lineOf(state.cursor.language).isRightToLeft ? -steps : steps), isSelecting);
}

function toLine(steps) {
  const { language, word } = state.cursor;
  const next = shownLines()[shownLines().indexOf(lineOf(language)) + steps];
  if (next) select(next.language, wordNearest(next.language, middleOf(partsOf(language, ".word")[word])));
}

function zoom(to) {
  state.zoom = to;
  resize();
}

function letGo() {
  state.held = null;
  goTo(state.cursor.word);
}

async function checkAndGoOn() {
  await edit("check");
  await move(1);
}

export const movement = [
  {
    keys: ["ArrowLeft", "ArrowRight"],
    help: "Move along the line; with Shift, select",
    run: (key, shift) => sideways(key ? 1 : -1, shift),
  },
  {
    keys: ["Home", "End"],
    help: "Move to its first or last word; with Shift, select",
    run: (key, shift) => goTo(key ? Infinity : 0, shift),
  },
  { keys: ["ArrowUp", "ArrowDown"], help: "Move to another language", run: (key) => toLine(key ? 1 : -1) },
  { keys: ["Escape"], help: "Let go of what is held and selected", run: letGo },
];

export const general = [
  { keys: ["c"], label: "Checked", help: "Mark the row as checked, and go on", run: checkAndGoOn },
  { keys: ["z"], label: "Undo", bar: "header-tools", help: "Undo; also Ctrl+Z", run: () => revert("undo", "redo") },
  {
    keys: ["y"],
    label: "Redo",
    bar: "header-tools",
    help: "Redo; also Ctrl+Shift+Z",
    run: () => revert("redo", "undo"),
  },
  {
    keys: ["p", "PageUp"],
    label: "Previous",
    bar: "view-tools",
    help: "Previous row of the list",
    run: () => move(-1),
  },
  { keys: ["n", "PageDown"], label: "Next", bar: "view-tools", help: "Next row of the list", run: () => move(1) },
  { keys: ["q"], help: "Change the list: all rows, the unchecked ones, and so on", run: nextOrder },
  { keys: ["-", "+"], help: "Zoom out or in", run: (key) => zoom(scale() * ZOOM_STEP ** (key ? 1 : -1)) },
  { keys: ["0"], help: "Zoom to fit", run: () => zoom(null) },
  { keys: ["s"], label: "Export SVG", bar: "view-tools", help: "Save the drawing", run: exportDrawing },
  { keys: ["g"], help: "Go to an id", isImmediate: true, run: () => byId("row-id").focus() },
  { keys: ["/"], help: "Search", isImmediate: true, run: () => byId("query").select() },
  {
    keys: ["?"],
    label: "Guide",
    bar: "header-tools",
    help: "Open this guide",
    isImmediate: true,
    run: () => byId("guide").showModal(),
  },
];
