// What was typed into a panel, kept for this tab until it is sent. Keyed by the form's path.

const STORE = "handoffs-drafts";
const read = () => JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
const write = (drafts) => sessionStorage.setItem(STORE, JSON.stringify(drafts));
const pathOf = (form) => new URL(form.action).pathname;
const fieldsOf = (form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden])")];

export function keep(form) {
  const sent = new FormData(form);
  const values = Object.fromEntries(fieldsOf(form).map(({ name }) => [name, sent.getAll(name)]));
  write({ ...read(), [pathOf(form)]: { slot: form.parentElement.id, back: new URL(form.action).searchParams.get("back"), values } });
}

export function putAside(form) {
  if (has(form)) write({ ...read(), [pathOf(form)]: { ...read()[pathOf(form)], slot: null } });
}

export function drop(form) {
  write({ ...read(), [pathOf(form)]: undefined });
}

export const has = (form) => pathOf(form) in read();

export function restore(form) {
  const values = read()[pathOf(form)]?.values;
  if (!values) return;
  for (const field of fieldsOf(form).filter(({ name }) => name in values)) {
    if (["checkbox", "radio"].includes(field.type)) field.checked = values[field.name].includes(field.value);
    else field.value = values[field.name][0];
  }
  keep(form);
}

/** The panels of this task that were open, as [path, the id of its slot, the page that it leads back to]. */
export function leftOpen() {
  const task = location.pathname.match(/^\/tasks\/[^/]+\//)?.[0];
  return Object.entries(read()).filter(([path, { slot }]) => slot && path.startsWith(task)).map(([path, { slot, back }]) => [path, slot, back]);
}
