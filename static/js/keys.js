// Keyboard shortcuts. An element names its own key in data-key.

import { closeIfUntouched } from "./panels.js";

const SWITCHED_OFF = "handoffs-shortcuts-off";
const toggle = document.getElementById("use-shortcuts");

function step(by) {
  const rows = [...document.querySelectorAll("[data-row]")].filter((row) => row.querySelector("a")?.checkVisibility());
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, at + by)]?.querySelector("a").focus();
}

function escape(from) {
  const menu = document.querySelector(".menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (from.closest(".slot[id]")) {
    closeIfUntouched(from.closest(".slot"));
  }
}

if (toggle) {
  toggle.checked = !localStorage.getItem(SWITCHED_OFF);
  toggle.addEventListener("change", () => localStorage.setItem(SWITCHED_OFF, toggle.checked ? "" : "yes"));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return escape(event.target);
  const busy = event.target.closest("input, textarea, select, dialog, form.panel");
  if (!toggle?.checked || busy || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") return step(event.key === "j" ? 1 : -1);
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  if ("focusOnly" in control.dataset) control.focus();
  else control.click();
});
