// Searches every page's words, and marks them on the page that a result opens.
// The words come as a script, since a page on file:// cannot fetch.
// Text reaches the document through text nodes only.
(() => {
  const SHOWN = 20;
  const STATES = { conflict: "Disputed", review: "Needs review" };
  const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
  const WORD = new RegExp(`[${UNSPACED}]+|[a-z](?:\\+\\+|#)(?![a-z0-9])|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
  const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
  const root = document.body.dataset.root;
  const box = document.querySelector(".search");
  const input = box.querySelector("input");
  const results = box.querySelector(".results");
  let pages, stopWords, usualLength, script, failed, opensFirst;

  // Every character keeps its place, so that a match in the folded text is one in the text.
  const folded = new Map([["ł", "l"], ["ø", "o"], ["đ", "d"], ["ı", "i"], ["’", "'"]]);
  function foldLetter(letter) {
    if (!folded.has(letter)) {
      const lower = letter.toLowerCase()[0];
      folded.set(letter, folded.get(lower) ?? lower.normalize("NFD")[0]);
    }
    return folded.get(letter);
  }
  const fold = (text) => text.replace(/[À-ԯḀ-῿’]/g, foldLetter).toLowerCase();
  const isLetter = (sign = "") => /[\p{L}\p{N}\p{M}]/u.test(sign) && !IS_UNSPACED.test(sign);

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  // Questions

  // A term matches the words that start with its stem, and have at most `slack` more letters.
  function term(word, isLast) {
    if (IS_UNSPACED.test(word)) return { word, stem: word, anywhere: true };
    let stem = word;
    if (/^[a-z]+$/.test(word)) {
      const bare = word.replace(/(?<=.{3})(?:ies|ied|ings?|ed|es|(?<!s)s|e|y)$/, "");
      stem = bare === word ? word : bare.replace(/(?<=..([^lsaeiou]))\1$/, "");
    }
    // Other languages change more of a word's end.
    if (!/^(en|$)/.test(document.documentElement.lang) || /[^\0-\x7f]/.test(word)) {
      stem = /\d/.test(word) ? word : word.slice(0, Math.max(4, Math.min(6, word.length - 2)));
    }
    const slack = /\d/.test(word) || word.length < 3 ? 0 : word.length - stem.length + (stem.length > 3 ? 4 : 1);
    return { word, stem, slack, isLast };
  }

  function parse(question) {
    const text = fold(question.normalize("NFC"));
    const words = (text.match(WORD) ?? []).flatMap((word) => (
      IS_UNSPACED.test(word) && word.length > 2 ? [...word].slice(1).map((sign, at) => [...word][at] + sign) : word
    ));
    const telling = words.filter((word) => !stopWords?.has(word));
    const typing = isLetter(text.at(-1)) && words.at(-1);
    const inOrder = (phrase) => (phrase.match(WORD) ?? []).map((word) => word.replace(/\+/g, "\\+")).join("[^\\p{L}\\p{N}]*");
    const start = (phrase) => (IS_UNSPACED.test(phrase) ? "" : "(?<![\\p{L}\\p{N}])");
    const pattern = (phrase) => new RegExp(start(phrase) + inOrder(phrase), "u");
    const core = text.slice(text.indexOf(telling[0]), text.lastIndexOf(telling.at(-1)) + telling.at(-1)?.length);
    return {
      terms: [...new Set(telling.length ? telling : words)].slice(0, 32).map((word) => term(word, word === typing)),
      quoted: [...text.matchAll(/["“„«]([^"“”„«»]+)["”“»]/g)].map((found) => pattern(found[1])),
      phrase: telling.length > 1 && pattern(core),
    };
  }

  // Yields the start, end and worth of each match. The word as typed is worth most.
  function* matches(text, { word, stem, slack, anywhere, isLast }) {
    for (let at = -1; (at = text.indexOf(stem, at + 1)) >= 0;) {
      let end = at + stem.length;
      if (anywhere) yield [at, end, 1];
      if (anywhere || isLetter(text[at - 1])) continue;
      while (isLetter(text[end])) end++;
      const starts = text.startsWith(word, at);
      if (starts && end - at === word.length) yield [at, end, 1];
      else if (end - at - stem.length <= slack) yield [at, end, 0.7];
      else if (starts && isLast) yield [at, end, 0.3];
    }
  }

  function times(text, term) {
    let total = 0;
    for (const [, , worth] of matches(text, term)) if ((total += worth) > 30) break;
    return total;
  }

  // Ranking: BM25, with more for a page's names and headings, and for words that stand together.

  function rank({ terms, quoted, phrase }) {
    const counts = pages.map((page) => terms.map((term) => [page.body, page.headings, page.name].map((text) => times(text, term))));
    const rarity = terms.map((_, at) => {
      const having = counts.filter((each) => each[at].some(Boolean)).length;
      return having && Math.log(1 + (pages.length - having + 0.5) / (having + 0.5));
    });
    const whole = rarity.reduce((sum, each) => sum + each, 0);
    const share = (text) => terms.reduce((sum, term, at) => sum + rarity[at] * Math.min(1, times(text, term) / 0.7), 0) / whole;
    const found = [];
    pages.forEach((page, number) => {
      let [points, covered] = [0, 0];
      counts[number].forEach(([body, headings, name], at) => {
        const weight = body / (0.4 + 0.6 * page.body.length / usualLength) + 2 * Math.min(headings, 2);
        points += rarity[at] * (weight / (weight + 1.5) + 0.6 * Math.min(name, 1)) / whole;
        covered += body || name ? rarity[at] / whole : 0;
      });
      if (!points || !quoted.every((each) => each.test(page.body) || each.test(page.name))) return;
      // How much of one of its names the question is.
      const named = counts[number].some((each) => each[2]) ? Math.max(...page.names.map((name) => (
        share(name) * Math.min(1, terms.filter((term) => times(name, term)).length / name.match(WORD).filter((word) => !stopWords.has(word)).length) || 0
      ))) : 0;
      const headed = terms.length > 1 && counts[number].every((each, at) => each[1] || !rarity[at]) ? Math.max(...page.headings.split("\n").map(share)) : 0;
      points += 0.6 * named + 0.5 * headed ** 2 + (phrase && covered > 0.99 && phrase.test(page.body) ? 0.4 : 0);
      points *= covered ** 2 * (1 + 0.09 * Math.log(1 + page.links));
      found.push({ page, covered, points: ["", "conflict", "review"].includes(page.state) ? points : points / 3 });
    });
    const best = found.reduce((most, each) => Math.max(most, each.covered), 0);
    return {
      found: found.filter((each) => each.covered >= best / 2).sort((a, b) => b.points - a.points),
      absent: terms.filter((_, at) => !rarity[at]).map((term) => term.word),
      share,
    };
  }

  // Results

  function spans(text, terms) {
    const plain = fold(text);
    return terms.flatMap((term, at) => [...matches(plain, term)].map(([from, to]) => [from, to, at])).sort(([a], [b]) => a - b);
  }

  // Returns the first match of the stretch that has the most different terms.
  function densest(found, width) {
    const variety = found.slice(0, 300).map(([from], at) => new Set(found.slice(at, at + 20).filter(([next]) => next < from + width).map((each) => each[2])).size);
    return found[variety.indexOf(Math.max(...variety))];
  }

  function marked(text, terms, width) {
    const found = spans(text, terms);
    const first = text.length > width ? densest(found, width * 0.7)?.[0] ?? 0 : 0;
    let at = first > 40 ? Math.min(first, text.indexOf(" ", first - 40) + 1 || first - 15) : 0;
    const end = Math.min(text.length, at + width);
    const parts = [at ? "…" : ""];
    for (const [from, to] of found) {
      if (to <= at || to > end) continue;
      parts.push(text.slice(at, Math.max(at, from)), element("mark", "", text.slice(Math.max(at, from), to)));
      at = to;
    }
    return [...parts, text.slice(at, end), end < text.length ? "…" : ""];
  }

  function hit(page, query, share, number) {
    const { terms, quoted, phrase } = query;
    const worth = ([, heading, text]) => {
      const both = fold(`${heading}\n${text}`);
      return share(both) + share(fold(heading)) + [phrase, ...quoted].filter((each) => each && each.test(both)).length;
    };
    // A page that is named for the whole question opens at its top.
    const isNamed = !quoted.length && page.names.some((name) => share(name) > 0.99);
    const [id, heading, text] = isNamed ? page.sections[0] : page.sections.map((each) => [worth(each), each]).reduce((a, b) => (b[0] > a[0] ? b : a))[1];
    const link = element(
      "a", "",
      element("b", "", ...marked(page.title, terms, 400), ...(heading ? [" › ", ...marked(heading, terms, 120)] : [])),
      element("small", "", page.type), " ",
      page.state && element("span", `badge ${page.state}`, stateName(page.state)),
      element("p", "", ...marked(text || page.sections[1]?.[2] || "", terms, 170)),
    );
    const find = isNamed ? "" : `?${new URLSearchParams({ find: terms.map((term) => term.word).join(" ") })}`;
    return Object.assign(link, { href: `${root}${page.url}${find}${id && "#"}${encodeURIComponent(id)}`, id: `site:result-${number}`, role: "option", tabIndex: -1 });
  }

  const stateName = (state) => STATES[state] || state.replace(/^./, (first) => first.toUpperCase());

  window.wikiPages = (words, rows) => {
    stopWords = new Set(words.map(fold));
    pages = rows.map(([[url, title, type, state, aliases, tags, lead, links], sections, passages]) => {
      sections[0][2] = `${lead} ${sections[0][2]}`.trim();
      sections.push(...passages);
      const names = [title, ...aliases].map(fold).filter((name) => name.match(WORD));
      return {
        url, title, type, state, links, sections, names,
        name: `${names.join("\n")}\n${fold(`${tags} ${state} ${stateName(state)}`)}`,
        headings: fold(sections.map((section) => section[1]).join("\n")),
        body: fold(sections.map(([, heading, text]) => `${heading}\n${text}`).join("\n")),
      };
    });
    usualLength = pages.reduce((sum, page) => sum + page.body.length, 0) / pages.length;
    if (!results.hidden) show();
  };

  function load() {
    failed = false;
    script = Object.assign(document.createElement("script"), { src: `${root}assets/search-data.js` });
    script.onload = script.onerror = () => {
      if (pages) return;
      [failed, opensFirst] = [true, false];
      script.remove();
      if (!results.hidden) show();
    };
    document.head.append(script);
  }

  function expand(open) {
    results.hidden = !open;
    input.ariaExpanded = String(open);
    opensFirst &&= open;
  }

  function choose(link) {
    results.querySelector(".chosen")?.setAttribute("aria-selected", "false");
    results.querySelector(".chosen")?.classList.remove("chosen");
    link.classList.add("chosen");
    link.ariaSelected = "true";
    input.setAttribute("aria-activedescendant", link.id);
    link.scrollIntoView({ block: "nearest" });
  }

  function show() {
    if (!script) load();
    expand(Boolean(input.value.trim()));
    if (results.hidden) return;
    const say = (words) => results.append(element("p", "", words));
    results.replaceChildren();
    if (failed) return say("The search could not load assets/search-data.js. Press Enter to try again.");
    if (!pages) return say("Loading…");
    const query = parse(input.value);
    const { found, absent, share } = rank(query);
    if (found.length && absent.length) say(`No page has “${absent.join("”, “")}”. These have the rest.`);
    results.append(...found.slice(0, SHOWN).map(({ page }, number) => hit(page, query, share, number)));
    if (!found.length) say(query.quoted.length ? "No page has the words in quotation marks." : "No page has any of these words.");
    if (found.length > SHOWN) say(`${found.length - SHOWN} more. Add a word to narrow it.`);
    if (found.length) choose(results.querySelector("a"));
    if (opensFirst) results.querySelector("a")?.click();
    opensFirst = false;
  }

  // Marks the words that the address asks for, and scrolls to the best place in the section that it names.
  function markPage(question) {
    const { terms } = parse(question);
    const start = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("h1");
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    const blocks = new Map();
    let within = false;
    for (const text of texts) {
      const parent = text.parentElement;
      within = start.contains(text) || (within && !parent.closest("article :is(h1, h2, h3, h4, h5, h6)[id]"));
      if (parent.closest("math")) continue;
      let limit = Infinity;
      for (const [from, to, term] of spans(text.data, terms).reverse()) {
        if (Math.min(to, limit) <= from) continue;
        const range = new Range();
        range.setStart(text, from);
        range.setEnd(text, Math.min(to, limit));
        range.surroundContents(element("mark", "found"));
        limit = from;
        const block = parent.closest("p, li, tr, pre, blockquote, summary, h1, h2, h3, h4, h5, h6") ?? parent;
        if (within) blocks.set(block, (blocks.get(block) ?? new Set()).add(term));
      }
    }
    const best = [...blocks].sort((a, b) => b[1].size - a[1].size)[0]?.[0].querySelector("mark.found");
    for (let around = best; (around = around?.closest("details:not([open])"));) around.open = true;
    // After the browser's own jump to the section, but not over a place that the reader came back to.
    if (best && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
      addEventListener("load", () => requestAnimationFrame(() => {
        if (best.getBoundingClientRect().bottom > innerHeight * 0.8) best.scrollIntoView({ block: "center" });
      }));
    }
  }

  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  input.addEventListener("click", show);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const chosen = !results.hidden && results.querySelector(".chosen");
    const step = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (event.key === "Enter" && chosen) chosen.click();
    else if (event.key === "Enter" || (step && results.hidden)) {
      if (failed) load();
      opensFirst = !step && !pages;
      show();
    } else if (step && chosen) {
      event.preventDefault();
      if (chosen[step]?.href) choose(chosen[step]);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !results.hidden) {
      event.preventDefault();
      expand(false);
    } else if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.select();
      input.focus();
    }
  });
  box.addEventListener("focusout", (event) => event.relatedTarget && !box.contains(event.relatedTarget) && expand(false));
  document.addEventListener("click", (event) => {
    // Going back finds the question as it was left.
    if (event.target.closest(".results a")) history.replaceState({ question: input.value }, "");
    if (!box.contains(event.target) || event.target.closest(".results a")) expand(false);
  });

  function restore() {
    if (!history.state?.question) return;
    input.value = history.state.question;
    history.replaceState(null, "");
    input.focus();
    show();
  }
  addEventListener("pageshow", restore);
  addEventListener("popstate", restore);

  const question = new URLSearchParams(location.search).get("find");
  if (question) markPage(question);
})();
