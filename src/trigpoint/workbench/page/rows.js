// The list of rows, in one of its orders, and moving through it.

import { byId, element, faint, isolated, pager } from "./dom.js";
import { ask, inTurn } from "./server.js";
import { state } from "./state.js";
import { visit } from "./tuple.js";

const NAMES = {
  all: "All rows",
  unchecked: "Unchecked",
  queue: "Queue",
  disputed: "Disagreements",
  hits: "Search hits",
};
let list = { order: "all", query: "", total: 0, start: 0, at: 0, entries: [] };

/** `place` holds a position `at`, a `row` or an id to `find`. */
export async function go(place, order = list.order, query = list.query) {
  const page = await ask("listing", { order, query, ...place });
  list = { order, query, ...page };
  render();
  if (list.total) await visit(list.entries[list.at - list.start].row);
}

export async function move(steps) {
  const at = list.at + steps;
  const entry = list.entries[at - list.start];
  if (at < 0 || at >= list.total) return;
  if (!entry) return go({ at });
  await visit(entry.row);
}

const choose = (order) => go({ afresh: true, ...(order === "all" ? { row: state.view.row } : { at: 0 }) }, order);

export function nextOrder() {
  const { orders } = state.about;
  return choose(orders[(orders.indexOf(list.order) + 1) % orders.length]);
}

function render() {
  const orders = [...state.about.orders, ...(list.order === "hits" ? ["hits"] : [])];
  const option = (value) => element("option", { value, selected: value === list.order }, NAMES[value]);
  byId("order").replaceChildren(...orders.map(option));
  byId("rows").replaceChildren(...list.entries.map(item));
  byId("rows").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  const turn = (at) => inTurn(() => go({ at }));
  byId("row-pager").replaceChildren(...pager(list.start, state.about.page, list.total, turn));
}

function item({ row, id, text, isChecked }) {
  const ariaCurrent = row === state.view?.row || null;
  const properties = { ariaCurrent, className: isChecked ? "done" : "", onclick: () => inTurn(() => visit(row)) };
  return element("li", properties, faint(id), isolated(text));
}

addEventListener("rowshown", () => {
  const place = list.entries.findIndex((entry) => entry.row === state.view.row);
  if (place >= 0) {
    list.at = list.start + place;
    list.entries[place].isChecked = state.view.isChecked;
  }
  render();
});

byId("order").addEventListener("change", ({ target: { value } }) => inTurn(() => choose(value)));

byId("go").addEventListener("submit", (event) => {
  const find = byId("row-id").value.trim();
  event.preventDefault();
  event.target.reset();
  inTurn(() => go({ find }, "all"));
});
