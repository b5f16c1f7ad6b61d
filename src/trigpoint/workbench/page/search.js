// The concordance, and its charts of frames and orders.

import { byId, doubt, element, faint, isolated, pager, tableRow } from "./dom.js";
import { go } from "./rows.js";
import { ask, inTurn, warn } from "./server.js";
import { highlight, revealCursor } from "./stage.js";
import { select, state } from "./state.js";

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function showResults(areShown) {
  byId("results").hidden = !areShown;
  byId("tuple").hidden = areShown;
}

async function search(query, at = null) {
  const found = await ask("search", { query, at });
  const turn = (to) => inTurn(() => search(query, to));
  warn("");
  byId("found").textContent = `${counted(found.total, "hit")} in ${counted(found.rows, "row")}`;
  byId("csv").href = `hits.csv?${new URLSearchParams({ query })}`;
  byId("hit-pager").replaceChildren(...pager(at ?? 0, state.about.page, found.total, turn));
  byId("hits").replaceChildren(...found.hits.map((hit) => hitRow(hit, query, found.language)));
  byId("charts").replaceChildren(...chart("Argument frames", found.frames), ...chart("Orders", found.orders));
  byId("hits").dir = found.isRightToLeft ? "rtl" : "ltr";
  byId("hits").hidden = !found.total;
  byId("charts").hidden = !found.frames.length;
  showResults(true);
  byId("hits").firstChild?.focus();
}

function hitRow(hit, query, language) {
  const open = async () => {
    state.hidden.delete(language);
    await go({ row: hit.row }, "hits", query);
    select(language, hit.position);
    highlight();
    revealCursor();
  };
  const context = (side) => element("td", { className: side }, element("div", {}, isolated(hit[side])));
  const role = hit.function ? faint(`${hit.function} of `, isolated(hit.verb), doubt(hit.score)) : "";
  const key = element("td", { className: "key" }, isolated(hit.word));
  const onkeydown = ({ key, target }) => {
    if (key === "Enter") target.click();
    ({ ArrowDown: target.nextSibling, ArrowUp: target.previousSibling })[key]?.focus();
  };
  const properties = { tabIndex: 0, onkeydown, onclick: () => inTurn(open) };
  const cells = [element("td", {}, faint(hit.id)), context("left"), key, context("right"), element("td", {}, role)];
  return element("tr", properties, cells);
}

function chart(title, counts) {
  const rows = counts.map(([name, count]) => {
    const bar = element("div", { className: "count" });
    bar.style.width = `${(100 * count) / counts[0][1]}%`;
    return tableRow([name, count.toLocaleString("en"), bar]);
  });
  return [element("h2", {}, title), element("table", {}, rows)];
}

byId("search").addEventListener("submit", (event) => {
  const query = byId("query").value;
  event.preventDefault();
  inTurn(() => search(query));
});
