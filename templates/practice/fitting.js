// Fits tables to a narrow screen. What still does not fit scrolls, by keyboard too.
const Fitting = (() => {
  const MOST_RUNS = 4;
  const wholeTables = new WeakMap();

  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  // The table as runs of columns, each of which repeats the first.
  function runsOf(table, count) {
    const length = Math.ceil((table.rows[0].cells.length - 1) / count);
    const runs = Array.from({ length: count }, (_, run) => {
      const copy = table.cloneNode(true);
      for (const row of copy.rows) {
        const others = [...row.cells].slice(1);
        for (const cell of others.filter((_, i) => Math.floor(i / length) !== run)) cell.remove();
      }
      return copy;
    });
    return runs.filter((run) => run.rows[0].cells.length > 1);
  }

  function fitGivens(box) {
    if (!wholeTables.has(box)) wholeTables.set(box, box.firstElementChild);
    const table = wholeTables.get(box);
    box.replaceChildren(table);
    const most = Math.min(MOST_RUNS, table.rows[0].cells.length - 1);
    for (let count = 2; count <= most && overflows(box); count += 1) {
      box.replaceChildren(...runsOf(table, count));
    }
    if (overflows(box)) box.replaceChildren(table);
  }

  // Each row of working that is too wide becomes a card of labelled cells.
  function fitWorking(box) {
    box.classList.remove("cards");
    box.classList.toggle("cards", overflows(box));
  }

  function fit(root) {
    for (const box of root.querySelectorAll(".wide")) box.classList.remove("wide");
    root.querySelectorAll(".givens").forEach(fitGivens);
    root.querySelectorAll(".rows").forEach(fitWorking);
    for (const box of root.querySelectorAll(".scrolls")) {
      box.classList.toggle("wide", overflows(box));
      if (overflows(box) || box.scrollHeight > box.clientHeight + 1) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  }

  return { fit };
})();
