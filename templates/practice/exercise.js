// One variant on the screen: its forms and steppers, tied to the saved progress.
const Exercise = (() => {
  const isRight = (marks) => Boolean(marks?.every(({ verdict }) => verdict === "right"));
  const isAmiss = ({ verdict }) => ["wrong", "slip", "review"].includes(verdict);

  function open(root, variant, key) {
    const record = Progress.load(key) ?? { parts: [], steps: [] };
    const forms = [...root.querySelectorAll("form")];
    // For each part, its marks if it was checked and has not been edited since.
    const marked = forms.map(() => null);

    function showState() {
      record.isSolved ||= marked.every(isRight);
      const sentence = record.wasHelped ? "solved_with_help" : "solved";
      root.querySelector(".state").textContent = marked.every(isRight) ? Words.say(sentence) : "";
    }

    function save() {
      showState();
      Progress.save(key, Object.assign(record, { time: Date.now() }));
    }

    function check(index) {
      const marks = Judge.mark(variant.parts[index], Answers.typed(forms[index]));
      const earlier = marked.slice(0, index).flatMap((each) => each ?? []);
      const mayFollow = marks.some(
        ({ verdict }, blank) =>
          verdict === "wrong" && [...earlier, ...marks.slice(0, blank)].some(isAmiss),
      );
      marked[index] = marks;
      Answers.show(forms[index], marks, mayFollow);
    }

    forms.forEach((form, index) => {
      const keep = (isChecked) => {
        record.parts[index] = { typed: Answers.typed(form), isChecked };
        save();
      };
      Answers.fill(form, record.parts[index]?.typed);
      if (record.parts[index]?.isChecked) check(index);
      form.addEventListener("input", ({ target }) => {
        marked[index] = null;
        Answers.clear(form, target.closest(".blank"));
        keep(false);
      });
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        check(index);
        keep(true);
      });
    });

    // The last stepper, of the closing checks and the lesson, can give away any part.
    root.querySelectorAll(".stepper").forEach((section, index) => {
      Stepper.attach(section, record.steps[index] ?? 0, (shown) => {
        const wasNeeded = index < forms.length ? !isRight(marked[index]) : !marked.every(isRight);
        record.wasHelped ||= shown > 0 && wasNeeded && !record.isSolved;
        record.steps[index] = shown;
        save();
      });
    });
    showState();
  }

  return { open };
})();
