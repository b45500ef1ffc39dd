const form = document.getElementById("filter");
const cards = [...document.querySelectorAll("article")];
const fewCards = 10;

function filter() {
  const { words, ...chosen } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const text = card.textContent.toLowerCase();
    card.hidden = !(
      wanted.every((word) => text.includes(word)) &&
      Object.entries(chosen).every(([name, value]) => value === "" || value === card.dataset[name])
    );
  }
  const shown = cards.filter((card) => !card.hidden).length;
  for (const cause of document.querySelectorAll(".cause")) {
    cause.hidden = !cause.querySelector("article:not([hidden])");
    cause.open = shown <= fewCards;
  }
  document.getElementById("shown").value = `${shown} of ${cards.length}`;
}

// A link can carry a filter: report.html#words=shop&stage=quota
function followLink() {
  if (location.hash.includes("=")) {
    form.reset();
    for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
      const field = form.elements.namedItem(name);
      if (field) field.value = value;
    }
    form.scrollIntoView();
  }
  filter();
}

if (form) {
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", followLink);
  followLink();
}
