// Starting the page, and turning keys, buttons and the pointer into commands.

import annotate from "./annotate.js";
import { general, movement } from "./commands.js";
import correct from "./correct.js";
import { byId, element, tableRow } from "./dom.js";
import { go } from "./rows.js";
import { showResults } from "./search.js";
import { ask, inTurn, isBusy, warn } from "./server.js";
import { followPointer, highlight, resize, revealCursor } from "./stage.js";
import { state } from "./state.js";
import { steps } from "./tuple.js";

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
let commands = [];

const keyCap = (key) => element("kbd", {}, KEY_NAMES[key] ?? key);

function perform(action) {
  inTurn(async () => {
    if (byId("reload").hidden) warn("");
    try {
      await action();
    } finally {
      highlight();
    }
  });
}

/** `key` is the place of the pressed key among the command's. */
function run(command, key = 0, shift = false) {
  if (command.isImmediate) return command.run();
  perform(async () => {
    if (state.cursor || general.includes(command)) await command.run(key, shift);
    revealCursor();
  });
}

function backToTuple() {
  showResults(false);
  resize();
  byId("stage").focus({ preventScroll: true });
}

function button(command) {
  const onclick = () => {
    backToTuple();
    run(command);
  };
  return element("button", { title: command.help, onclick }, command.label, " ", command.keys.slice(0, 1).map(keyCap));
}

async function start(request) {
  const about = await ask(request);
  Object.assign(state, { about, job: { annotate, correct }[about.job], view: null });
  steps.undo.length = steps.redo.length = 0;
  commands = [...movement, ...state.job.commands(), ...general];
  for (const bar of ["tools", "view-tools", "header-tools"]) {
    byId(bar).replaceChildren(...commands.filter((own) => own.label && (own.bar ?? "tools") === bar).map(button));
  }
  const explained = ({ keys, help }) => tableRow([keys.flatMap((key) => [keyCap(key), " "]), help]);
  byId("keys").replaceChildren(...commands.filter((own) => own.keys.length).map(explained));
  for (const part of document.querySelectorAll("[data-job]")) part.hidden = part.dataset.job !== about.job;
  byId("files").textContent = about.files.join(" · ");
  byId("own-name").textContent = `Yours: ${about.files[0]}`;
  byId("other-name").textContent = `Theirs: ${about.files[1]}`;
  document.title = `${about.files[0]} · Trigpoint`;
  warn(about.notices.join(" "));
  // The address may name a row of other files that were once served here, and a queue may be empty.
  if (location.hash) await go({ find: decodeURIComponent(location.hash.slice(1)) }, "all").catch(() => {});
  for (const order of [about.firstOrder, "all"]) if (!state.view) await go({ at: 0 }, order);
}

addEventListener("keydown", (event) => {
  const { target, shiftKey, altKey } = event;
  const hasControl = event.ctrlKey || event.metaKey;
  let key = event.key === " " ? "Space" : event.key;
  if (byId("guide").open) return;
  if (key === "Escape" && target !== byId("stage")) return backToTuple();
  if (target.matches("input, select") || (target.matches("button, a") && ["Enter", "Space"].includes(key))) return;
  if (hasControl || altKey) key = !altKey && { z: shiftKey ? "y" : "z", y: "y" }[key.toLowerCase()];
  const command = commands.find(({ keys }) => keys.includes(key));
  if (!command || (byId("tuple").hidden && !command.isImmediate)) return;
  event.preventDefault();
  run(command, command.keys.indexOf(key), shiftKey);
});

addEventListener("rowshown", backToTuple);
addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());
byId("back").addEventListener("click", backToTuple);
byId("dismiss").addEventListener("click", () => warn(""));
byId("reload").addEventListener("click", () => inTurn(() => start("reload")));
followPointer((gesture, ...details) => perform(() => state.job[gesture](...details)));
inTurn(() => start("describe"));
