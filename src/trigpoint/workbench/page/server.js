// Talking to the server, one action at a time, and saying what goes wrong.

import { byId } from "./dom.js";

let last = Promise.resolve();
let waiting = 0;

export async function ask(name, fields = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Error("The workbench does not answer, so nothing more is saved. Start `trigpoint open` again.");
  });
  const answer = await response.json().catch(() => ({ message: "The workbench failed; see its terminal." }));
  if (!response.ok) throw Object.assign(new Error(), answer, { isConflict: response.status === 409 });
  return answer;
}

export function warn(message, isStale = false) {
  byId("banner").hidden = !message;
  byId("banner-text").textContent = message;
  byId("reload").hidden = !isStale;
}

/** Actions wait their turn, so that keys typed ahead meet the state that they were meant for. */
export function inTurn(action) {
  document.body.ariaBusy = ++waiting > 0;
  last = last
    .then(action)
    .catch((error) => warn(error.message, error.isStale))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

export const isBusy = () => waiting > 0;
