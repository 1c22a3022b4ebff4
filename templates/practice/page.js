// Shows the list of families, or the variant that the address names: #kaplan-meier/3.
(() => {
  const [home, exercise] = ["home", "exercise"].map((id) => document.getElementById(id));
  const pageTitle = document.title;
  const families = [...home.querySelectorAll("[data-family]")].map((link) => ({
    link,
    id: link.dataset.family,
    keys: link.dataset.keys.split(" "),
    judged: link.dataset.judged.split(" ").filter(Boolean),
  }));
  const addressOf = (family, position) => `#${encodeURIComponent(family.id)}/${position + 1}`;
  let lastOpened = null;

  async function unpacked(family) {
    const packed = atob(document.getElementById(`family-${family.id}`).textContent);
    const bytes = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))]);
    return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }

  function showHome() {
    for (const family of families) {
      const solved = family.judged.map(Progress.load).filter((record) => record?.isSolved);
      const helped = solved.filter((record) => record.wasHelped).length;
      const counts = { solved: solved.length, helped, total: family.judged.length };
      const tally = Words.say(helped ? "tally_with_help" : counts.total ? "tally" : "unjudged", counts);
      family.link.href = addressOf(family, Progress.resumed(family.keys));
      family.link.querySelector(".tally").textContent = tally;
      family.link.style.setProperty("--solved", solved.length / (counts.total || 1));
    }
    exercise.replaceChildren();
    [home.hidden, exercise.hidden, document.title] = [false, true, pageTitle];
    lastOpened?.link.focus();
  }

  async function showVariant(family, position) {
    const address = location.hash;
    const { formulas, pictures, variants } = await (family.content ??= unpacked(family));
    if (address !== location.hash) return;
    exercise.innerHTML = variants[position].html;
    [home.hidden, exercise.hidden, lastOpened] = [true, false, family];
    document.title = `${family.link.querySelector(".name").textContent} · ${pageTitle}`;
    Formulas.draw(exercise, formulas);
    for (const image of exercise.querySelectorAll("[data-picture]")) image.src = pictures[image.dataset.picture];
    for (const each of exercise.querySelectorAll("[data-style]")) each.style.cssText = each.dataset.style;
    for (const code of exercise.querySelectorAll("pre")) code.classList.add("scrolls");
    for (const table of exercise.querySelectorAll(":is(.prose, .more) table")) {
      const box = Object.assign(document.createElement("div"), { className: "givens scrolls" });
      table.replaceWith(box);
      box.append(table);
    }
    Exercise.open(exercise, variants[position], family.keys[position]);
    Fitting.fit(exercise);
    const count = { number: position + 1, total: family.keys.length };
    exercise.querySelector(".variant").textContent = count.total > 1 ? Words.say("variant_of", count) : "";
    for (const button of exercise.querySelectorAll(".another")) {
      button.hidden = family.keys.length < 2;
      button.addEventListener("click", () => {
        const next = Progress.nextUnsolved(family.keys, position + 1, family.keys.length - 1);
        location.hash = addressOf(family, next);
      });
    }
    scrollTo(0, 0);
    exercise.querySelector("h1").focus({ preventScroll: true });
  }

  function route() {
    const [id, number] = location.hash.slice(1).split("/");
    const family = families.find((each) => encodeURIComponent(each.id) === id);
    if (!family) return showHome();
    const isKnown = /^[1-9]\d*$/.test(number) && number <= family.keys.length;
    return showVariant(family, isKnown ? number - 1 : Progress.resumed(family.keys));
  }

  document.getElementById("forget").addEventListener("click", () => {
    if (!confirm(Words.say("forget_question"))) return;
    Progress.forget(families.flatMap((family) => family.keys));
    lastOpened = null;
    showHome();
  });

  // A phone's height changes whenever its keyboard opens; only the width matters.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) Fitting.fit(exercise);
    width = innerWidth;
  });
  exercise.addEventListener("toggle", () => Fitting.fit(exercise), true);
  addEventListener("hashchange", route);

  if (typeof DecompressionStream === "undefined" || typeof Numerals === "undefined") return;
  document.getElementById("unsupported").hidden = true;
  // Tables are measured, so the fonts must be there first.
  Promise.allSettled([...document.fonts].map((font) => font.load())).then(route);
})();
