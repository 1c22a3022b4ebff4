// One part's form: what is typed in it, and the verdicts shown beside it.
const Answers = (() => {
  const blanksOf = (form) => [...form.querySelectorAll(".blank")];
  const inputsOf = (blank) => [...blank.querySelectorAll("input")];

  function typed(form) {
    return blanksOf(form).map((blank) =>
      inputsOf(blank)
        .filter((input) => input.type === "text" || input.checked)
        .map((input) => input.value),
    );
  }

  function fill(form, saved) {
    blanksOf(form).forEach((blank, index) => {
      inputsOf(blank).forEach((input, box) => {
        if (input.type === "text") input.value = saved?.[index]?.[box] ?? "";
        else input.checked = Boolean(saved?.[index]?.includes(input.value));
      });
    });
  }

  function setVerdict(blank, verdict) {
    blank.dataset.verdict = verdict;
    blank.querySelector(".verdict").textContent = verdict && Words.say(`verdict_${verdict}`);
    for (const input of inputsOf(blank)) {
      input.setAttribute("aria-invalid", ["wrong", "slip", "review"].includes(verdict));
    }
  }

  // A verdict must not outlive the answer that it judged.
  function clear(form, blank) {
    setVerdict(blank, "");
    form.querySelector(".feedback").replaceChildren();
    form.dataset.outcome = "";
  }

  function outcomeOf(marks) {
    const has = (verdict) => marks.some((mark) => mark.verdict === verdict);
    if (has("wrong") || has("slip")) return has("right") ? "partly" : "wrong";
    if (has("review")) return "review";
    if (has("unanswered")) return has("right") ? "unfinished" : "unanswered";
    return "right";
  }

  function paragraph(text) {
    return Object.assign(document.createElement("p"), { textContent: text });
  }

  // `mayFollow` if a wrong answer here could come from an earlier one.
  function show(form, marks, mayFollow) {
    blanksOf(form).forEach((blank, index) => setVerdict(blank, marks[index].verdict));
    form.dataset.outcome = outcomeOf(marks);
    const notes = new Set([`outcome_${form.dataset.outcome}`]);
    for (const { doubt, isCoarse } of marks) {
      if (doubt) notes.add(`doubt_${doubt}`);
      if (isCoarse) notes.add("too_few_figures");
    }
    if (mayFollow) notes.add("may_follow");
    const [outcome, ...advice] = [...notes].map((name) => paragraph(Words.say(name)));
    const formulas = marks.filter(({ value }, index) => value && blanksOf(form)[index].matches(".expression"));
    const readAs = formulas.map(({ value }) =>
      paragraph(Expressions.isUndone(value) ? Words.say("derivative_undone") : `${Words.say("read_as")} ${value}`),
    );
    const slip = marks.find((mark) => mark.slip)?.slip;
    const [ticked] = typed(form);
    const explanations = [...form.querySelector(".slips").children]
      .filter(({ dataset }) => (dataset.slip ? dataset.slip === slip?.name : ticked.includes(dataset.option)))
      .map((each) => each.cloneNode(true));
    form.querySelector(".feedback").replaceChildren(outcome, ...readAs, ...explanations, ...advice);
  }

  return { typed, fill, clear, show };
})();
