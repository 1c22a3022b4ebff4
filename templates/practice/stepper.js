// Reveals a piece of working one step at a time, forward and back.
const Stepper = (() => {
  const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

  // The step's own words, without those of the steps inside it.
  function wordsOf(step) {
    const copy = step.cloneNode(true);
    for (const inner of copy.querySelectorAll(".step, svg")) inner.remove();
    return copy.textContent.replace(/\s+/g, " ").trim();
  }

  // `shown` steps are open at first; `onMove` hears each new number, which is 0 when closed.
  function attach(section, shown, onMove) {
    const find = (name) => section.querySelector(`.${name}`);
    const [working, toggle, controls] = ["working", "toggle", "controls"].map(find);
    const steps = [...working.querySelectorAll(".step")];
    const place = () => Words.say("step_of", { number: shown, total: steps.length });

    function show(count) {
      shown = Math.min(count, steps.length);
      working.hidden = !shown;
      toggle.setAttribute("aria-expanded", shown > 0);
      steps.forEach((step, index) => {
        step.classList.toggle("ahead", index >= shown);
        step.classList.toggle("latest", index === shown - 1);
      });
      // Not `disabled`, which would drop the keyboard's focus.
      find("back").setAttribute("aria-disabled", shown <= 1);
      find("next").setAttribute("aria-disabled", shown === steps.length);
      find("all").setAttribute("aria-disabled", shown === steps.length);
      find("place").textContent = place();
      if (shown) Fitting.fit(working);
    }

    function go(count) {
      show(count);
      onMove(shown);
      find("announced").textContent = shown ? `${place()}. ${wordsOf(steps[shown - 1])}` : "";
    }

    // The buttons stay under the finger while the working grows above them.
    function move(by) {
      if (shown + by < 1 || shown + by > steps.length) return;
      const before = controls.getBoundingClientRect().top;
      go(shown + by);
      scrollBy(0, controls.getBoundingClientRect().top - before);
      steps[shown - 1].scrollIntoView({ block: "nearest" });
    }

    toggle.addEventListener("click", () => {
      go(shown ? 0 : 1);
      if (shown) working.scrollIntoView({ block: "nearest" });
    });
    find("back").addEventListener("click", () => move(-1));
    find("next").addEventListener("click", () => move(1));
    find("all").addEventListener("click", () => go(steps.length));
    controls.addEventListener("keydown", (event) => {
      if (!(event.key in MOVES) || event.altKey || event.metaKey) return;
      event.preventDefault();
      move(MOVES[event.key]);
    });
    controls.hidden = steps.length < 2;
    show(shown);
  }

  return { attach };
})();
