// Sorts a table by the column whose heading is clicked, and marks one that is wider than the screen.

const UNITS = { T: 1e12, G: 1e9, M: 1e6, s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 };

// The number that a cell starts with, in its unit, or null.
function numberIn(text) {
  if (/^(about as fast|not clearly)/.test(text)) return 1;
  const match = /^[<\s]*([-+]?[\d,.]+(?:e-?\d+)?)\s*(times faster|\S*)/.exec(text);
  if (!match) return null;
  const number = Number(match[1].replaceAll(",", ""));
  return match[2] === "times faster" ? 1 / number : number * (UNITS[match[2]] ?? 1);
}

// A minus counts only where it cannot be a hyphen, and a comma only between groups of three digits.
const NUMBER = /((?:(?<!\w)-)?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)/;

// Compares two texts, and the numbers within them by value: 0.15 comes before 0.9.
function compareTexts(a, b) {
  // The numbers are at the odd places.
  const [first, second] = [a.split(NUMBER), b.split(NUMBER)];
  const value = (number) => Number(number.replaceAll(",", ""));
  for (let place = 0; place < Math.min(first.length, second.length); place++) {
    const [one, other] = [first[place], second[place]];
    const order = place % 2 ? value(one) - value(other) : one.localeCompare(other, "en");
    if (order) return order;
  }
  return first.length - second.length;
}

// A second click turns the order round.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("text");
  const wasAscending = heading.getAttribute("aria-sort") === "ascending";
  const sign = wasAscending ? -1 : 1;
  const textOf = (row) => row.cells[heading.cellIndex].textContent;
  const byText = (a, b) => sign * compareTexts(textOf(a), textOf(b));
  const byNumber = (a, b) => {
    const [first, second] = [numberIn(textOf(a)), numberIn(textOf(b))];
    // What is unknown comes last, either way.
    return (first === null) - (second === null) || sign * (first - second);
  };
  body.append(...[...body.rows].sort(isText ? byText : byNumber));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", wasAscending ? "descending" : "ascending");
}

for (const heading of document.querySelectorAll("thead th")) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}

const widths = new ResizeObserver((entries) => {
  // A change of size within this call would be reported as a loop.
  requestAnimationFrame(() => {
    for (const { target } of entries) target.classList.toggle("is-wide", target.scrollWidth > target.clientWidth);
  });
});
document.querySelectorAll(".scroll").forEach((frame) => widths.observe(frame));
