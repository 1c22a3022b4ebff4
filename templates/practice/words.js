// The interface's sentences, in the page's language.
const Words = (() => {
  const { sentences, digits } = JSON.parse(document.getElementById("words").textContent);

  function say(name, values = {}) {
    return sentences[name].replace(/\{(\w+)\}/g, (_, key) =>
      String(values[key]).replace(/\d/g, (digit) => digits[digit]),
    );
  }

  return { say };
})();
