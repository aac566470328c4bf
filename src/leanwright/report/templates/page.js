const filter = document.getElementById("filter");

function reveal() {
  const row = document.getElementById(location.hash.slice(1));
  if (!(row instanceof HTMLDetailsElement)) return;
  row.hidden = row.parentElement.hidden = false;
  row.open = true;
  row.scrollIntoView();
}
addEventListener("hashchange", reveal);
reveal();

if (filter) {
  const buttons = [...filter.querySelectorAll("button")];
  const search = filter.querySelector("input");
  const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
  const files = [...document.querySelectorAll(".file")].map((file) => ({
    file,
    rows: [...file.querySelectorAll(".row")].map((row) => ({
      row,
      text: `${file.firstElementChild.textContent} ${row.textContent}`.toLowerCase(),
    })),
  }));

  const apply = () => {
    const outcomes = buttons.filter(isPressed).map((button) => button.value);
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const { file, rows } of files) {
      const before = shown;
      for (const { row, text } of rows) {
        const isWanted = !outcomes.length || outcomes.includes(row.dataset.outcome);
        row.hidden = !(isWanted && words.every((word) => text.includes(word)));
        shown += !row.hidden;
      }
      file.hidden = shown === before;
    }
    filter.querySelector("output").value = outcomes.length || words.length ? `${shown} shown` : "";
  };

  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", !isPressed(button));
      apply();
    });
  }
  search.addEventListener("input", apply);
  filter.hidden = false;
}
