// Keeps the banners current, and reloads a screen that follows the server once that has moved on.
const { body } = document;
const byId = (id) => document.getElementById(id);
let isBusy = false;
addEventListener("input", () => (isBusy = true));
addEventListener("submit", () => (isBusy = true));

function showProblem(text) {
  byId("problem").hidden = !text;
  if (byId("problem").textContent !== text) byId("problem").textContent = text;
}

async function update() {
  const status = await (await fetch("/status")).json();
  showProblem(status.problem);
  byId("reading").hidden = !status.reading;
  byId("reading").querySelector("span").textContent = status.reading;
  byId("reading").querySelector("progress").value = status.share;
  if (byId("news")) byId("news").textContent = status.news;
  const inUse = isBusy || document.querySelector("details[open], input:focus");
  if ("follows" in body.dataset && status.version !== body.dataset.version && !inUse) location.reload();
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, "follows" in body.dataset ? 400 : 2000));
  await update().catch(() =>
    showProblem("tagsmith has stopped. What you confirmed is saved: run `tagsmith review` again, and open its new address."));
}
