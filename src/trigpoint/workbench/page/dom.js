// Building elements. Text always goes in as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child !== null));
  return made;
}

export const faint = (...children) => element("span", { className: "faint" }, ...children);

/** Words of any script, which must not reorder the text around them. */
export const isolated = (text) => element("bdi", {}, text);

/** A score, unless it is as good as certain. */
export const doubt = (score) => (score === null || score >= 0.995 ? "" : ` (${score.toFixed(2)})`);

export const tableRow = (cells, tag = "td") =>
  element(
    "tr",
    {},
    cells.map((cell) => element(tag, {}, cell)),
  );

export function pager(start, size, total, turn) {
  const button = (label, ariaLabel, to) =>
    element("button", { ariaLabel, disabled: to < 0 || to >= total, onclick: () => turn(to) }, label);
  const [first, last, all] = [start + 1, Math.min(start + size, total), total].map((n) => n.toLocaleString("en"));
  const range = total ? `${first}–${last} of ${all}` : "none";
  return [button("‹", "Previous page", start - size), range, button("›", "Next page", start + size)];
}
