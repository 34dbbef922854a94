// Gives each replay its slider, buttons and keys. A scene is a game's function that takes the
// picture and the data, and returns one that draws a step and says what that step is.

function setUpReplay(root) {
  const draw = scenes[root.dataset.scene](root.querySelector(".stage"), JSON.parse(root.dataset.steps));
  const slider = root.querySelector("input");
  const playButton = root.querySelector(".play");
  const marks = [...root.querySelectorAll(".marks li")];
  const markedSteps = marks.map((mark) => Number(mark.dataset.step));
  const last = Number(slider.max);
  const current = () => Number(slider.value);
  let timer = null;

  function show(step) {
    slider.value = step;
    root.querySelector(".status").textContent = draw(current());
    marks.forEach((mark, index) => mark.classList.toggle("current", markedSteps[index] === current()));
    const shown = root.querySelector(".marks .current");
    if (shown) shown.parentElement.scrollTop = shown.offsetTop;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
  }

  function goTo(step) {
    pause();
    show(step);
  }

  function playOrPause() {
    if (timer !== null) return pause();
    if (current() === last) show(0);
    playButton.textContent = "Pause";
    const advance = () => (current() + 1 < last ? show(current() + 1) : goTo(last));
    timer = setInterval(advance, last > 100 ? 80 : 400);
  }

  const keys = {
    ArrowRight: () => goTo(current() + 1),
    ArrowLeft: () => goTo(current() - 1),
    PageDown: () => goTo(current() + 50),
    PageUp: () => goTo(current() - 50),
    Home: () => goTo(0),
    End: () => goTo(last),
    n: () => goTo(markedSteps.find((step) => step > current()) ?? current()),
    p: () => goTo(markedSteps.findLast((step) => step < current()) ?? current()),
    " ": playOrPause,
  };
  // On a page of its own, the keys work without a click first.
  const listener = root.parentElement.tagName === "MAIN" ? document : root;
  listener.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    // On a button, the space bar presses that button.
    if (event.key === " " && event.target.tagName === "BUTTON") return;
    event.preventDefault();
    keys[event.key]();
  });
  slider.addEventListener("input", () => goTo(current()));
  playButton.addEventListener("click", playOrPause);
  root.querySelector(".back").addEventListener("click", keys.ArrowLeft);
  root.querySelector(".forward").addEventListener("click", keys.ArrowRight);
  for (const mark of root.querySelectorAll("[data-step]")) {
    mark.addEventListener("click", () => goTo(Number(mark.dataset.step)));
  }
  root.querySelector(".controls").hidden = false;
  show(current());
  // A browser may put the slider back where it was when the page was left.
  window.addEventListener("pageshow", () => show(current()));
}

document.querySelectorAll(".replay").forEach(setUpReplay);
