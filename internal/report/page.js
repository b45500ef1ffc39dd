const form = document.getElementById("filter");
const cards = [...document.querySelectorAll("article")];

function filter() {
  const { words, severity, stage } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const text = card.textContent.toLowerCase();
    card.hidden = !(
      wanted.every((word) => text.includes(word)) &&
      ["", card.dataset.severity].includes(severity) &&
      ["", card.dataset.stage].includes(stage)
    );
  }
  document.getElementById("shown").value = `${cards.filter((card) => !card.hidden).length} of ${cards.length}`;
}

if (form) {
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A link can carry a filter: report.html#words=shop&stage=quota
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
  }
  filter();
}
