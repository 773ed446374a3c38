"use strict";
const data = JSON.parse(document.getElementById("report-data").textContent);
const thumbnails = new Map(data.thumbnails);
const one = (selector) => document.querySelector(selector);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const KINDS = ["right", "wrong", "missed"];
const PAGE = 12;
let shown = PAGE;

// Users' text only ever goes in as text nodes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function card(item, methods) {
  const rows = methods.map((method) => {
    const tags = item.tags[method].flatMap((labels, kind) =>
      labels.map((label) => element("span", { className: `tag ${KINDS[kind]}` }, data.vocabulary[label])));
    return element("p", {}, element("small", {}, method), ...(tags.length ? tags : ["no tags"]));
  });
  const picture = element("img", { src: thumbnails.get(item.image), alt: "" });
  return element("article", {}, picture, element("h4", { title: item.image }, item.image), ...rows);
}

function draw() {
  const methods = all("#methods input:checked").map((box) => box.value);
  const label = one("#label-filter").value;
  const from = one("#mistakes-only").checked ? 1 : 0;
  const matches = data.gallery.filter((item) => {
    const labels = methods.flatMap((method) => item.tags[method].slice(from).flat());
    return label === "" ? !from || labels.length : labels.includes(Number(label));
  });
  one("#cards").replaceChildren(...matches.slice(0, shown).map((item) => card(item, methods)));
  one("#gallery-count").textContent = `${matches.length} of ${data.gallery.length} sampled test images`;
  one("#more").hidden = matches.length <= shown;
  for (const mark of all("[data-method]")) mark.classList.toggle("off", !methods.includes(mark.dataset.method));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const cell = (row) => row.cells[heading.cellIndex];
  const number = (row) => parseFloat(cell(row).dataset.value ?? cell(row).textContent);
  const compare = heading.classList.contains("text")
    ? (a, b) => sign * cell(a).textContent.localeCompare(cell(b).textContent)
    : (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
  for (const other of all("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

one("#label-filter").append(
  ...data.vocabulary.map((label, index) => new Option(label, index)).sort((a, b) => a.text.localeCompare(b.text)));
for (const picture of all("img[data-image]")) picture.src = thumbnails.get(picture.dataset.image);
for (const control of all("input, select")) control.addEventListener("change", () => { shown = PAGE; draw(); });
for (const heading of all(".sortable th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
one("#more").addEventListener("click", () => { shown += 4 * PAGE; draw(); });
draw();
