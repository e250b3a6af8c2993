// Panels that open in place. Nothing typed into one is lost, and focus always has somewhere to go.

import * as drafts from "./drafts.js";

const openers = new Map(); // a slot's id -> the control that opened it
const reopening = new WeakSet(); // slots that must not take the focus
let correctedRow = null;
let openFolds = [];

const formIn = (slot) => slot.querySelector(":scope > form");

function close(slot) {
  if (formIn(slot)) drafts.putAside(formIn(slot));
  slot.replaceChildren();
  const opener = openers.get(slot.id);
  (opener?.closest(".menu")?.querySelector("summary") ?? opener)?.focus();
}

export function closeIfUntouched(slot) {
  if (!formIn(slot) || !drafts.has(formIn(slot))) close(slot);
}

function bringIntoView(slot) {
  const first = slot.querySelector("[aria-invalid=true]") ?? slot.querySelector("textarea, select, input:is([type=text], [type=radio])");
  (first ?? slot.querySelector("form button") ?? slot.firstElementChild)?.focus({ preventScroll: true });
  for (const output of slot.querySelectorAll("[data-from-end]")) output.scrollTop = output.scrollHeight;
  slot.scrollIntoView({ block: "nearest" });
}

// Fetched anew, so that each form belongs to the version of the handoff that is now on the page.
function reopenDrafts() {
  const handoff = location.pathname.match(/\/handoffs\/(\d+)\//)?.[1];
  for (const [path, id, back] of drafts.leftOpen()) {
    const slot = document.getElementById(id);
    if (!slot) continue;
    reopening.add(slot);
    htmx.ajax("GET", handoff ? `${path}?handoff=${handoff}` : back ? `${path}?back=${back}` : path, { source: slot, target: slot });
  }
}

document.addEventListener("input", ({ target }) => target.form?.matches(".slot > form") && drafts.keep(target.form));

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target) || event.target.closest("a")) menu.open = false;
  }
  if (event.target.closest("[data-close]")) {
    event.preventDefault();
    close(event.target.closest(".slot"));
  }
});

function warnUnsaved(form) {
  const warning = Object.assign(document.createElement("p"), { className: "error unsaved", role: "alert" });
  warning.textContent = "This is not saved yet. Save it or cancel it, and then approve.";
  form.querySelector(".unsaved")?.remove();
  form.querySelector(".buttons").before(warning);
  bringIntoView(form.parentElement);
}

document.addEventListener("htmx:before:request", (event) => {
  const { ctx } = event.detail;
  const source = ctx.sourceElement;
  const unsaved = source.elements?.digest && [...document.querySelectorAll(".slot > form")].find(drafts.has);
  if (unsaved) {
    event.preventDefault();
    warnUnsaved(unsaved);
  } else if (ctx.request.method === "POST") {
    correctedRow = source.closest("[data-row]")?.id;
    openFolds = [...document.querySelectorAll("[data-stays-open][open]")].map(({ id }) => id);
  } else if (ctx.target.matches?.(".slot") && !ctx.target.contains(source)) {
    openers.set(ctx.target.id, source);
    if (formIn(ctx.target)) drafts.putAside(formIn(ctx.target));
  }
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.hx.location) drafts.drop(ctx.sourceElement);
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.target.id === "page") {
    for (const id of openFolds) document.getElementById(id)?.toggleAttribute("open", true);
    const places = [correctedRow && `#${correctedRow} a`, ".result:not([hidden])", "#decision", "#main"];
    places.map((place) => place && document.querySelector(place)).find(Boolean).focus({ preventScroll: true });
    reopenDrafts();
  } else if (ctx.target.matches?.(".slot")) {
    if (formIn(ctx.target)) drafts.restore(formIn(ctx.target));
    const reopened = ctx.request.method === "GET" && reopening.delete(ctx.target);
    if (!reopened) bringIntoView(ctx.target);
  }
});

reopenDrafts();
