// Draws formulas from their placed glyphs, each with its words for a screen reader.
const Formulas = (() => {
  const ems = (units) => `${units / 1000}em`;

  function drawing({ box, glyphs, rules }) {
    const uses = glyphs.map(
      ([id, x, y, scale = 1]) =>
        `<use href="#g${id}" transform="translate(${x} ${y}) scale(${scale})"/>`,
    );
    const bars = rules.map(
      ([x, y, width, height]) => `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`,
    );
    const shapes = `<g transform="scale(1,-1)">${uses.join("")}${bars.join("")}</g>`;
    return `<svg aria-hidden="true" viewBox="${box.join(" ")}">${shapes}</svg>`;
  }

  function draw(root, formulas) {
    for (const place of root.querySelectorAll("[data-formula]")) {
      const formula = formulas[place.dataset.formula];
      const [, top, width, height] = formula.box;
      place.innerHTML = formula.image ? `<img alt="" src="${formula.image}">` : drawing(formula);
      place.firstChild.style.setProperty("--width", ems(width));
      place.firstChild.style.verticalAlign = ems(-top - height);
      const speech = document.createElement("span");
      Object.assign(speech, { className: "spoken", lang: "en", textContent: ` ${formula.speech} ` });
      place.append(speech);
    }
  }

  return { draw };
})();
