// The verdict on each blank of a part. This follows marking/marker.py and marking/slips.py,
// but has no follow-through, which needs the solver.
const Judge = (() => {
  const { accepts, flat } = Acceptance;

  // Rounds half up in decimal, as people do; toPrecision would take 1.325 down.
  function roundedTo(value, figures) {
    const [digits, exponent] = Math.abs(value).toExponential(12).replace(".", "").split("e");
    const kept = Number(digits.slice(0, figures)) + (digits[figures] >= "5" ? 1 : 0);
    return Math.sign(value) * Number(`${kept}e${Number(exponent) - figures + 1}`);
  }

  function isRoundedKey(blank, value) {
    const digits = Math.abs(value).toExponential(12).split("e")[0].replace(".", "");
    const figures = digits.replace(/0+$/, "").length || 1;
    return roundedTo(value, 13) === roundedTo(blank.answer, figures);
  }

  function againstKey(blank, boxes) {
    const { value, doubt } = Reading.read(boxes, blank);
    if (doubt) return { value, verdict: "review", doubt };
    if (value === null) return { value, verdict: "unanswered" };
    if (accepts(blank, value)) return { value, verdict: "right" };
    const isCoarse = blank.kind === "number" && isRoundedKey(blank, value);
    return { value, verdict: "wrong", isCoarse };
  }

  // How far the value is from the slip's; infinite if rounding cannot explain that.
  function gap(blank, target, value) {
    if (!target || value === null || !accepts({ ...blank, ...target }, value)) return Infinity;
    if (target.kind === "choice" || target.kind === "expression") return 0;
    return flat(value).reduce((sum, cell, i) => sum + Math.abs(cell - target.answer[i]), 0);
  }

  // The slip that gives these values, and the blanks that it spoils.
  function diagnose(part, values) {
    const matches = part.slips.map((slip) => {
      const answered = slip.spoilt.filter((index) => values[index] !== null);
      // Two blanks are evidence enough, if the rest were left empty.
      const spoilt = answered.length > 1 ? answered : slip.spoilt;
      const distance = spoilt.reduce((sum, i) => sum + gap(part.blanks[i], slip.targets[i], values[i]), 0);
      return { slip, spoilt, distance };
    });
    return matches
      .filter(({ spoilt, distance }) => spoilt.length && distance < Infinity)
      .sort((a, b) => b.spoilt.length - a.spoilt.length || a.distance - b.distance)[0];
  }

  // `typed` has a list of boxes for each blank.
  function mark(part, typed) {
    const marks = part.blanks.map((blank, index) => againstKey(blank, typed[index]));
    const found = diagnose(part, marks.map(({ value }) => value));
    for (const index of found?.spoilt ?? []) {
      const { value, verdict } = marks[index];
      if (verdict === "wrong" || (verdict === "review" && !found.slip.inherited)) {
        marks[index] = { value, verdict: "slip", slip: found.slip };
      }
    }
    return marks;
  }

  return { mark };
})();
