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

one("#label-filter").append(
  ...data.vocabulary.map((label, index) => new Option(label, index)).sort((a, b) => a.text.localeCompare(b.text)));
for (const control of all("input, select")) control.addEventListener("change", () => { shown = PAGE; draw(); });
one("#more").addEventListener("click", () => { shown += 4 * PAGE; draw(); });
draw();
