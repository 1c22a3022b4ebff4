// One variant on the screen: its forms and steppers, tied to the saved progress.
const Exercise = (() => {
  const isRight = (marks) => Boolean(marks?.every(({ verdict }) => verdict === "right"));
  const isAmiss = ({ verdict }) => ["wrong", "slip", "review"].includes(verdict);

  function open(root, variant, key) {
    const record = Progress.load(key) ?? { parts: [], steps: [] };
    const forms = [...root.querySelectorAll("form")];
    // For each part, its marks if it was checked and has not been edited since.
    const marked = forms.map(() => null);

    // A bonus part need not be right, and nor need one that the student judges.
    const needed = [...forms.keys()].filter((index) => variant.parts[index].isNeeded);
    const isSolved = () => needed.length > 0 && needed.every((index) => isRight(marked[index]));

    function showState() {
      record.isSolved ||= isSolved();
      const unhelped = marked.every(isRight) ? "solved" : "solved_but_for_others";
      const sentence = record.wasHelped ? "solved_with_help" : unhelped;
      root.querySelector(".state").textContent = isSolved() ? Words.say(sentence) : "";
    }

    function save() {
      showState();
      Progress.save(key, Object.assign(record, { time: Date.now() }));
    }

    function check(index) {
      const marks = Judge.mark(variant.parts[index], Answers.typed(forms[index]));
      const earlier = marked.slice(0, index).flatMap((each, part) => (variant.parts[part].isCalculated && each) || []);
      const mayFollow = variant.parts[index].isCalculated && marks.some(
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
      if (record.parts[index]?.isChecked && form.querySelector(".check")) check(index);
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
      if (!section.querySelector(".working")) return;
      Stepper.attach(section, record.steps[index] ?? 0, (shown) => {
        const wasNeeded = index < forms.length ? needed.includes(index) && !isRight(marked[index]) : !isSolved();
        record.wasHelped ||= shown > 0 && wasNeeded && !record.isSolved;
        record.steps[index] = shown;
        save();
      });
    });
    showState();
  }

  return { open };
})();
