const data = JSON.parse(document.getElementById("report-data").textContent);
const thumbnails = new Map(data.thumbnails);
const one = (selector) => document.querySelector(selector);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

// So that a long path breaks at its slashes, if it can.
const breakable = (path) => path.split(/(?<=\/)/).flatMap((part) => [part, document.createElement("wbr")]);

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

for (const picture of all("img[data-image]")) picture.src = thumbnails.get(picture.dataset.image);
for (const name of all("article h4")) name.replaceChildren(...breakable(name.textContent));
for (const heading of all("th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}

// MLflow shows this page in a sandbox, where following a link to a section loads nothing. So the
// script does the scrolling, and keeps what Back needs in the history's state, not in the address.
for (const link of all("a[href^='#']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState(history.state, "");
    link.dispatchEvent(new Event("follow"));
    one(link.getAttribute("href")).scrollIntoView();
  });
}
