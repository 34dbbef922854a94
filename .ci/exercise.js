// Sorts every table of a report and steps through every replay. Returns what is wrong.

function exercise() {
  const faults = [];
  const check = (holds, fault) => holds || faults.push(fault);
  document.querySelectorAll("details").forEach((folded) => (folded.open = true));

  const plainNumber = (cell) => /^(-?[\d,]+(?:\.\d+)?)(?: \(seed \d+\))?$/.exec(cell.textContent)?.[1];
  let sorted = 0;
  for (const heading of document.querySelectorAll("thead th")) {
    heading.click();
    const rows = [...heading.closest("table").tBodies[0].rows];
    const numbers = rows.map((row) => plainNumber(row.cells[heading.cellIndex]));
    if (numbers.includes(undefined)) continue;
    const values = numbers.map((number) => Number(number.replaceAll(",", "")));
    const isRising = values.every((value, place) => place === 0 || values[place - 1] <= value);
    check(isRising, `${heading.textContent} sorts as ${numbers.join(" ")}`);
    sorted++;
  }
  check(sorted > 0, "no column was sorted");

  for (const replay of document.querySelectorAll(".replay")) {
    const [slider, back] = [replay.querySelector("input"), replay.querySelector(".back")];
    replay.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
    const place = () => back.getBoundingClientRect().top + scrollY;
    const [before, picture] = [place(), replay.querySelector(".stage").innerHTML];
    const steps = Math.min(12, Number(slider.max));
    for (let step = 0; step < steps; step++) {
      back.click();
      check(Math.abs(place() - before) < 1, "a replay's buttons move");
    }
    check(Number(slider.value) === slider.max - steps, "a replay lost a step");
    check(replay.querySelector(".stage").innerHTML !== picture, "a replay's picture stands still");
  }
  for (const tile of document.querySelectorAll(".tiles > g")) {
    check(tile.getBoundingClientRect().width >= 12, "a tile is too small to see");
  }

  const page = document.documentElement;
  check(page.scrollWidth <= page.clientWidth, "the page is wider than the screen");
  return [...new Set(faults)];
}
