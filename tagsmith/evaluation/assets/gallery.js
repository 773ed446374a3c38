const KINDS = ["right", "wrong", "missed"];
const PAGE = 12;
const [wordBox, mistakesBox, judgedBox] = ["#label-filter", "#mistakes-only", "#judged"].map(one);
const names = [...judgedBox.options].map((option) => option.text);
const ticks = all("#methods input");
const START = { word: "", mistakes: false, judged: 0, shown: PAGE, models: ticks.length ? ticked("defaultChecked") : [...names.keys()] };
const filters = () => history.state ?? START;

function ticked(property = "checked") {
  return ticks.filter((box) => box[property]).map((box) => Number(box.value));
}

// Users' text only ever goes in as text nodes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function card(item, models) {
  const rows = models.map((model) => {
    const tags = item.tags[model].flatMap((words, kind) =>
      words.map((word) => element("span", { className: `tag ${KINDS[kind]}` }, word)));
    const name = element("small", { hidden: names.length === 1 }, names[model]);
    return element("p", {}, name, ...(tags.length ? tags : ["no tags"]));
  });
  const picture = element("img", { src: thumbnails.get(item.image), alt: "" });
  return element("article", {}, picture, element("h4", {}, ...breakable(item.image)), ...rows);
}

function draw() {
  const { word, mistakes, judged, shown, models } = filters();
  [wordBox.value, mistakesBox.checked, judgedBox.value] = [word, mistakes, judged];
  for (const box of ticks) box.checked = models.includes(Number(box.value));
  for (const mark of all("[data-model]")) mark.classList.toggle("off", !models.includes(Number(mark.dataset.model)));

  const inView = mistakes || !models.length ? [judged] : models;
  const matches = data.gallery.filter((item) => {
    const words = inView.flatMap((model) => item.tags[model].slice(mistakes ? 1 : 0).flat());
    return word ? words.includes(word) : !mistakes || words.length;
  });
  one("#cards").replaceChildren(...matches.slice(0, shown).map((item) => card(item, inView)));
  one("#gallery-count").textContent = `${matches.length} of ${data.gallery.length} photos`;
  one("#more").hidden = matches.length <= shown;
}

function change(how, changes) {
  history[how]({ ...filters(), shown: PAGE, ...changes }, "");
  draw();
}

wordBox.addEventListener("change", () => change("pushState", { word: wordBox.value }));
mistakesBox.addEventListener("change", () => change("pushState", { mistakes: mistakesBox.checked }));
judgedBox.addEventListener("change", () => change("pushState", { mistakes: true, judged: Number(judgedBox.value) }));
for (const box of ticks) box.addEventListener("change", () => change("pushState", { models: ticked() }));
one("#more").addEventListener("click", () => change("replaceState", { shown: filters().shown + 4 * PAGE }));
for (const link of all("[data-word]")) {
  const { word, judged } = link.dataset;
  link.addEventListener("follow", () => change("replaceState", { word, mistakes: true, judged: Number(judged) }));
}
for (const moment of ["popstate", "pageshow"]) addEventListener(moment, draw);
draw();
