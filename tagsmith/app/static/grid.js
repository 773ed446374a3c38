// The grid of questions. A photo counts as answered only once it has been loaded and on screen.
const form = document.getElementById("questions");
const large = document.getElementById("large");
const tiles = [...(form?.querySelectorAll(".tile") ?? [])];
const field = (tile, name) => tile.querySelector(`[name=${name}]`);

function whenSettled(image, then) {
  if (image.complete) return then(image.naturalWidth > 0);
  image.addEventListener("load", () => then(true));
  image.addEventListener("error", () => then(false));
}

for (const image of document.querySelectorAll("main img")) {
  whenSettled(image, (isLoaded) => {
    if (isLoaded) return;
    const notice = Object.assign(document.createElement("span"), { className: "unreadable" });
    notice.textContent = `${image.alt} can't be read. Plug in its drive or, if it was moved, restart tagsmith.`;
    image.hidden = true;
    image.after(notice);
  });
}

function count() {
  const seen = tiles.filter((tile) => !field(tile, "shown").disabled).length;
  const button = document.getElementById("confirm");
  button.disabled = !seen;
  button.textContent = seen === tiles.length ? `Confirm all ${seen}` : `Confirm the ${seen} seen of ${tiles.length}`;
}

function markSeen(tile) {
  whenSettled(tile.querySelector("img"), (isLoaded) => {
    field(tile, "shown").disabled = !isLoaded;
    count();
  });
}

// Marks outlast a reload, and come back after an undo.
const keyOf = (box) => JSON.stringify([box.form.dataset.about, box.name, box.value]);
const remember = (box) => sessionStorage.setItem(keyOf(box), box.checked);

function open(tile) {
  const image = large.querySelector("img");
  Object.assign(image, { src: tile.querySelector("[data-large]").dataset.large, alt: tile.querySelector("img").alt });
  large.showModal();
}

function move(from, step) {
  const tile = tiles[from < 0 ? 0 : from + step];
  tile?.scrollIntoView({ block: "nearest" });
  tile && field(tile, "yes").focus({ preventScroll: true });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox])")) return;
  const key = event.key.toLowerCase();
  if (large.open) return key === "z" && large.close();
  const at = tiles.indexOf(event.target.closest(".tile"));
  const columns = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const step = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }[key];
  if (step && form) move(at, step);
  else if (key === "x" && at >= 0) field(tiles[at], "unsure").click();
  else if (key === "z" && at >= 0) open(tiles[at]);
  else if (key === "n") document.getElementById("all-no")?.click();
  else if (key === "u") document.getElementById("undo")?.click();
  else if (key === "enter" && form && !event.target.matches("a, button")) {
    if (!event.repeat) document.getElementById("confirm").click();
  } else return;
  event.preventDefault();
});
large.addEventListener("click", () => large.close());

document.getElementById("all-no")?.addEventListener("click", (event) => {
  for (const box of form.querySelectorAll("[name=yes]:checked")) remember(Object.assign(box, { checked: false }));
  event.target.blur();
});
for (const box of document.querySelectorAll(".tile [type=checkbox]")) {
  box.checked = JSON.parse(sessionStorage.getItem(keyOf(box)) ?? box.checked);
  box.addEventListener("change", () => remember(box));
}

if (form) {
  const bar = form.querySelector(".confirm").offsetHeight;
  const watcher = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => markSeen(entry.target)),
    { threshold: 0.6, rootMargin: `0px 0px -${bar}px 0px` });
  for (const tile of tiles) {
    watcher.observe(tile);
    tile.querySelector("[data-large]").addEventListener("click", () => open(tile));
    tile.addEventListener("change", () => markSeen(tile));
  }
}
