// What every page does: local times, copying, slow polling, and saying when a request fails.

const IDLE_AFTER = 120_000;
const IDLE_POLL = 30_000;
const local = new Intl.DateTimeFormat("en-US", { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
let lastActive = Date.now();
let lastPoll = 0;

// In the reader's zone, but spelled as the server spells every other date: 1 Oct 2027, 09:30.
function spelled(at) {
  const { day, month, year, hour, minute } = Object.fromEntries(local.formatToParts(at).map(({ type, value }) => [type, value]));
  return `${day} ${month} ${year}, ${hour}:${minute}`;
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.title = spelled(new Date(time.dateTime));
    if ("local" in time.dataset) time.textContent = time.title;
  }
}

function report(ctx, message) {
  if (ctx.sourceElement.matches("[data-poll]")) {
    document.getElementById("offline").hidden = false;
    return;
  }
  const result = Object.assign(document.createElement("p"), { className: "result bad failure" });
  const dismiss = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Dismiss" });
  dismiss.dataset.dismiss = "";
  result.append(message, dismiss);
  document.querySelector(".failure")?.remove();
  document.querySelector(".results").append(result);
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy) ?? button.previousElementSibling;
  const label = button.firstChild;
  try {
    await navigator.clipboard.writeText(source.textContent);
    label.textContent = "Copied";
  } catch {
    // Without HTTPS there is no clipboard to write to.
    getSelection().selectAllChildren(source);
    label.textContent = "Selected";
  }
  setTimeout(() => (label.textContent = "Copy"), 2000);
}

for (const type of ["pointermove", "keydown", "visibilitychange"]) {
  document.addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();
  if (target.matches("[data-tick-all]")) document.querySelectorAll(".row input[type=checkbox][form]").forEach((box) => (box.checked = true));
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  if (target.closest("[data-opens]")) document.getElementById(target.closest("[data-opens]").dataset.opens).showModal();
});

// Said before the file is sent, which could take minutes.
document.addEventListener("change", ({ target }) => {
  const most = target.dataset.mostBytes;
  if (!most) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  const advice = target.files.length > 1 ? `Together these are larger than ${most / 1e6} MB. Upload fewer at a time.` : `This file is larger than ${most / 1e6} MB. Split it, or shrink it.`;
  target.setCustomValidity(size > most ? advice : "");
  target.reportValidity();
});

document.addEventListener("submit", (event) => event.target.classList.toggle("sending", !event.defaultPrevented && event.target.method === "post"));
window.addEventListener("pageshow", () => document.querySelector(".sending")?.classList.remove("sending"));

document.addEventListener("htmx:before:request", (event) => {
  if (!event.detail.ctx.sourceElement.matches("[data-poll]")) return;
  const idle = document.hidden || Date.now() - lastActive > IDLE_AFTER;
  if (idle && Date.now() - lastPoll < IDLE_POLL) event.preventDefault();
  else lastPoll = Date.now();
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const wholePage = /^\s*<!doctype/i.test(ctx.text);
  if (ctx.response.status >= 500 || (ctx.response.status >= 400 && wholePage)) {
    // An error page must not take the place of a form and what was typed into it.
    event.preventDefault();
    const problem = new DOMParser().parseFromString(ctx.text, "text/html").getElementById("problem");
    report(ctx, problem?.textContent ?? "The server failed. Try again.");
  } else {
    document.getElementById("offline").hidden = true;
    if (!ctx.sourceElement.matches("[data-poll]")) document.querySelector(".failure")?.remove();
  }
});

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx) report(ctx, "The server could not be reached. What you typed is still here: try again.");
});

document.addEventListener("htmx:after:swap", showLocalTimes);
showLocalTimes();
