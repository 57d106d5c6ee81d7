// Searches every page's words. They come as a script, since a page on file:// cannot fetch.
// Text reaches the document through text nodes only.
(() => {
  const SHOWN = 20;
  const STATES = { conflict: "Disputed", review: "Needs review" };
  const root = document.body.dataset.root;
  const input = document.getElementById("search");
  const results = document.getElementById("results");
  let pages, requested;

  const fold = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").replaceAll("ł", "l");

  window.wikiPages = (rows) => {
    pages = rows.map(([url, title, type, state, names, text]) => (
      { url, title, type, state, text, name: fold(`${title} ${names}`), body: fold(text) }
    ));
    show();
  };

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function score(page, words) {
    let total = page.name.trim() === words.join(" ") ? 30 : 0;
    for (const word of words) {
      let times = 0;
      for (let at = -1; times < 8 && (at = page.body.indexOf(word, at + 1)) >= 0;) times++;
      const named = page.name.includes(word);
      if (!named && !times) return 0;
      total += (named ? 10 : 0) + Math.sqrt(times);
    }
    if (words.length > 1 && page.body.includes(words.join(" "))) total += 5;
    return ["", "conflict", "review"].includes(page.state) ? total : total / 4;
  }

  // Folding changes lengths, so this keeps each folded character's place in the text.
  function marked(text, words, around) {
    let folded = "";
    const places = [];
    for (let at = 0; at < text.length; at++) {
      folded += text[at] < "\x80" ? text[at].toLowerCase() : fold(text[at]);
      while (places.length < folded.length) places.push(at);
    }
    places.push(text.length);
    const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
    const first = places[Math.max(folded.search(pattern), 0)];
    let at = first > around ? Math.min(first, text.indexOf(" ", first - around) + 1 || first) : 0;
    const end = Math.min(text.length, at + around * 3);
    const parts = [at ? "…" : ""];
    for (const match of folded.matchAll(pattern)) {
      const [from, to] = [places[match.index], places[match.index + match[0].length]];
      if (to > end) break;
      parts.push(text.slice(at, from), element("mark", "", text.slice(from, to)));
      at = to;
    }
    return [...parts, text.slice(at, end), end < text.length ? "…" : ""];
  }

  function hit(page, words) {
    const state = STATES[page.state] || page.state.replace(/^./, (first) => first.toUpperCase());
    const link = element(
      "a", "",
      element("b", "", ...marked(page.title, words, 400)),
      element("small", "", page.type), " ",
      state && element("span", `badge ${page.state}`, state),
      element("p", "", ...marked(page.text, words, 50)),
    );
    link.href = root + page.url;
    return link;
  }

  function show() {
    if (!requested) {
      requested = Object.assign(document.createElement("script"), { src: `${root}assets/search-data.js` });
      document.head.append(requested);
    }
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    results.hidden = !words.length;
    if (!words.length) return;
    if (!pages) return results.replaceChildren(element("p", "", "Loading…"));
    const found = pages.map((page) => [score(page, words), page]).filter(([points]) => points);
    found.sort(([a], [b]) => b - a);
    results.replaceChildren(...found.slice(0, SHOWN).map(([, page]) => hit(page, words)));
    results.firstChild?.classList.add("chosen");
    if (!found.length) results.append(element("p", "", "No page has all of these words."));
    if (found.length > SHOWN) results.append(element("p", "", `${found.length - SHOWN} more. Add a word to narrow it.`));
  }

  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  input.addEventListener("keydown", (event) => {
    const chosen = results.querySelector(".chosen");
    const next = chosen?.[{ ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key]];
    if (event.key === "Enter" && !event.isComposing && !results.hidden) chosen?.click();
    if (event.key === "Escape") results.hidden = true;
    if (!next?.href) return;
    event.preventDefault();
    chosen.classList.remove("chosen");
    next.classList.add("chosen");
    next.scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  document.addEventListener("click", (event) => {
    if (!event.target.closest(".search")) results.hidden = true;
  });
})();
