// The drawing: showing it, marking what is selected in it, and finding its words.

import { byId, element, faint } from "./dom.js";
import { partnersOf, selection, state } from "./state.js";

const [LEAST_FIT, MOST_FIT] = [0.85, 1.25];
const HEIGHT_OF_THE_REST = 255; // pixels of the title, the panels and the gaps
const STRONG_LINK = 0.3;
const stage = byId("stage");
const stages = [stage, byId("other-stage")];

export const partsOf = (language, selector) => [
  ...stage.querySelectorAll(`[data-language="${CSS.escape(language)}"] ${selector}`),
];

export function draw() {
  const { svg, other } = state.view;
  byId("other").hidden = byId("own-name").hidden = !other;
  const { scrollLeft: left, scrollTop: top } = stage;
  [svg, other?.svg].forEach((text, place) => {
    const drawing = text && new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    stages[place].replaceChildren(drawing ?? "");
  });
  resize();
  stage.scrollTo({ left, top });
}

export function scale() {
  const { width, height } = stage.firstChild.viewBox.baseVal;
  const across = (byId("stages").clientWidth / (state.view.other ? 2 : 1) - 20) / width;
  const down = (byId("tuple").clientHeight - byId("tools").clientHeight - HEIGHT_OF_THE_REST) / height;
  return state.zoom ?? Math.max(Math.min(across, down, MOST_FIT), LEAST_FIT);
}

export function resize() {
  if (!state.view || byId("tuple").hidden) return;
  for (const drawing of document.querySelectorAll(".stage svg")) {
    for (const side of ["width", "height"]) drawing.setAttribute(side, drawing.viewBox.baseVal[side] * scale());
  }
  stages.forEach(keepNamesInSight);
}

function keepNamesInSight(own) {
  own.querySelector(".languages")?.setAttribute("transform", `translate(${own.scrollLeft / scale()})`);
}

export function mark(parts, name) {
  for (const part of parts) part.classList.add(name);
}

export function highlight() {
  for (const part of stage.querySelectorAll(".cursor, .selected, .held, .partner")) {
    part.classList.remove("cursor", "selected", "held", "partner");
  }
  if (!state.cursor) {
    byId("inspector").replaceChildren(faint("The lines that are shown have no words."));
    return byId("running-text").replaceChildren();
  }
  const { language, start, end } = selection();
  const words = partsOf(language, ".word");
  const partners = end - start > 1 ? [] : partnersOf(state.cursor).filter((own) => own.probability >= STRONG_LINK);
  mark(words.slice(start, end), "selected");
  mark([words[state.cursor.word]], "cursor");
  for (const own of partners) mark(partsOf(own.language, `.word[data-word="${own.word}"]`), "partner");
  const chain = [state.cursor, ...partners].map((own) => `${own.language}:${own.word}`);
  const isInChain = (link) => link.dataset.ends.split(" ").every((own) => chain.includes(own));
  mark([...stage.querySelectorAll(".link")].filter(isInChain), "partner");
  state.job.highlight();
  byId("inspector").replaceChildren(...state.job.inspect());
  byId("running-text").replaceChildren(...state.view.lines.flatMap((line) => runningText(line, partners)));
  byId("running-text").querySelector("mark:not(.partner)").scrollIntoView({ block: "nearest" });
}

/** Not for clicks: the drawing must not move under the pointer. */
export function revealCursor() {
  const { language, word } = state.cursor ?? {};
  if (language) partsOf(language, ".word")[word].scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A long sentence is easier to read wrapped than in the drawing. */
function runningText(line, partners) {
  const { language, start, end } = selection();
  const words = line.words.flatMap((text, word) => {
    const isSelected = line.language === language && start <= word && word < end;
    const isPartner = partners.some((own) => own.language === line.language && own.word === word);
    return [isSelected || isPartner ? element("mark", { className: isPartner ? "partner" : "" }, text) : text, " "];
  });
  return [faint(line.language), element("span", { dir: line.isRightToLeft ? "rtl" : "ltr" }, words)];
}

export function middleOf(part) {
  const box = part.getBoundingClientRect();
  return box.left + box.width / 2;
}

export function wordNearest(language, x) {
  const distances = partsOf(language, ".word rect").map((word) => {
    const box = word.getBoundingClientRect();
    return Math.max(box.left - x, x - box.right);
  });
  return distances.indexOf(Math.min(...distances));
}

/** The word, arc or bracket that a pointer event is on, with its numbers. */
function partAt({ clientX, clientY }) {
  const target = document.elementFromPoint(clientX, clientY);
  const part = target?.closest("#stage :is(.word, .arc, .bracket)");
  if (!part) return null;
  const numbers = Object.fromEntries(Object.entries(part.dataset).map(([name, value]) => [name, Number(value)]));
  return { kind: part.classList[0], language: part.parentNode.dataset.language, edge: target.dataset.edge, ...numbers };
}

/** `act` is given a job's `press`, `drag` or `release` with its arguments. */
export function followPointer(act) {
  let pressed = null;
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener("pointerdown", (event) => (pressed = partAt(event)) && act("press", pressed, event));
  addEventListener(
    "pointermove",
    (event) =>
      pressed &&
      event.buttons === 1 &&
      !event.shiftKey &&
      act("drag", pressed, wordNearest(pressed.language, event.clientX)),
  );
  addEventListener("pointerup", (event) => {
    if (pressed && event.button === 0 && !event.shiftKey) act("release", pressed, partAt(event));
    pressed = null;
  });
}

for (const own of stages) own.addEventListener("scroll", () => keepNamesInSight(own));
stage.addEventListener("scroll", () => byId("other-stage").scrollTo(stage.scrollLeft, stage.scrollTop));
addEventListener("resize", resize);
