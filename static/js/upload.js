// Sends a form with a large file and shows how far it has got. Without this script, the form is sent as usual.

const form = document.querySelector("form[data-upload]");
const status = form.querySelector("[data-sending]");
const [bar, words] = status.children;

function fail(message) {
  form.classList.remove("sending");
  bar.hidden = true;
  words.className = "error";
  words.textContent = message;
}

function arrived({ target: request }) {
  if (request.status < 400) return location.assign(request.responseURL);
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  fail(page.querySelector("#import .error, #problem")?.textContent ?? "The server failed. Try again.");
}

function advanced({ loaded, total }) {
  bar.value = Math.floor((100 * loaded) / total);
  words.textContent = bar.value < 100 ? `Uploading: ${bar.value}%` : "Uploaded. Waiting for the server…";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation();
  if (form.classList.contains("sending")) return;
  form.classList.add("sending");
  status.hidden = bar.hidden = false;
  words.className = "muted";
  advanced({ loaded: 0, total: 1 });
  // fetch cannot tell how much has been sent.
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", advanced);
  request.addEventListener("load", arrived);
  request.addEventListener("error", () => fail("The upload broke off, and nothing was saved. Try again."));
  request.open("POST", form.action);
  request.send(new FormData(form));
});
