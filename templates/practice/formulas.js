// Draws formulas from their placed glyphs, each with its words for a screen reader.
const Formulas = (() => {
  const OUTLINES = JSON.parse(document.getElementById("outlines").textContent);

  const ems = (units) => `${units / 1000}em`;

  // All of a formula's glyphs make one path, which costs the browser far less than a <use> each.
  function placed([id, x, y, scale = 1]) {
    const moved = (_, across, up) =>
      `${Math.round(x + scale * across)} ${Math.round(y + scale * up)}`;
    return OUTLINES[id].replace(/(-?[\d.]+) (-?[\d.]+)/g, moved);
  }

  function drawing({ box, glyphs, rules }) {
    const letters = `<path d="${glyphs.map(placed).join("")}"/>`;
    const bars = rules.map(
      ([x, y, width, height]) => `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`,
    );
    const shapes = `<g transform="scale(1,-1)">${letters}${bars.join("")}</g>`;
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
