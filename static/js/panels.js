// Panels that open in place. Nothing typed into one is lost, and focus always has somewhere to go.

const openers = new Map(); // a slot's id -> the control that opened it
const drafts = new Map(); // a form's address -> what was typed before its panel went away
let carried = []; // panels with typing in them, while the page around them is exchanged
let place = null;

const address = (form) => new URL(form.action).pathname;
const typed = (form) => [...form.querySelectorAll("textarea, input[type=text]")].filter((f) => f.value !== f.defaultValue);

function remember(slot) {
  const form = slot.querySelector("form");
  if (form && typed(form).length) drafts.set(address(form), typed(form).map((field) => [field.name, field.value]));
}

export function close(slot) {
  remember(slot);
  slot.replaceChildren();
  const opener = openers.get(slot.id);
  (opener?.closest(".menu")?.querySelector("summary") ?? opener)?.focus();
}

function opened(slot) {
  const form = slot.querySelector("form");
  for (const [name, value] of (form && drafts.get(address(form))) ?? []) form.elements[name].value = value;
  if (form) drafts.delete(address(form));
  const first = slot.querySelector("[aria-invalid=true]") ?? slot.querySelector("textarea, select, input[type=text]");
  (first ?? slot.querySelector("form button, .panel"))?.focus({ preventScroll: true });
  for (const output of slot.querySelectorAll("[data-from-end]")) output.scrollTop = output.scrollHeight;
  slot.scrollIntoView({ block: "nearest" });
}

export function closeIfUntouched(slot) {
  const form = slot.querySelector("form");
  if (!form || !typed(form).length) close(slot);
}

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target) || event.target.closest("a")) menu.open = false;
  }
  if (event.target.closest("[data-close]")) {
    event.preventDefault();
    close(event.target.closest(".slot"));
  }
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (ctx.request.method === "POST") place = { form: source, row: source.closest("[data-row]")?.id };
  else if (ctx.target.matches?.(".slot") && !ctx.target.contains(source)) openers.set(ctx.target.id, source);
});

document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  if (ctx.target.id === "page") {
    const forms = [...document.querySelectorAll(".slot > form")].filter((form) => form !== place?.form && typed(form).length);
    forms.forEach((form) => remember(form.parentElement));
    carried = forms.map((form) => [form.parentElement.id, form]);
  } else if (ctx.request.method === "GET" && ctx.target.matches?.(".slot")) {
    remember(ctx.target);
  }
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.target.id === "page") {
    for (const [id, form] of carried) {
      const slot = document.getElementById(id);
      if (!slot) continue;
      slot.replaceChildren(form);
      drafts.delete(address(form));
      htmx.process(slot);
    }
    const row = place?.row && document.getElementById(place.row);
    const next = row?.querySelector("a") ?? document.querySelector(".result:not([hidden]), #decision, #main");
    next?.focus({ preventScroll: true });
    carried = [];
    place = null;
  } else if (ctx.target.matches?.(".slot")) {
    opened(ctx.target);
  }
});
