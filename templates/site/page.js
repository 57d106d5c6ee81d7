// Folds the menu and the contents on a narrow screen, follows the reader through the contents,
// and brings the place that the address names into view.
(() => {
  const contents = document.querySelector(".contents");

  function foldBelow(width, panel) {
    const wide = matchMedia(`(min-width: ${width})`);
    const close = () => { panel.open = wide.matches; };
    wide.addEventListener("change", close);
    close();
    panel.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || wide.matches) return;
      close();
      panel.querySelector("summary").focus();
    });
    panel.addEventListener("focusout", (event) => event.relatedTarget && !panel.contains(event.relatedTarget) && close());
    document.addEventListener("click", (event) => (!panel.contains(event.target) || event.target.closest("a")) && close());
  }

  const named = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)));

  function follow() {
    const links = [...contents.querySelectorAll("a")];
    const atEnd = scrollY > 0 && innerHeight + scrollY >= document.documentElement.scrollHeight - 2;
    const passed = (link) => {
      const place = named(link.hash);
      return place?.offsetParent && place.getBoundingClientRect().top < 140;
    };
    const current = (atEnd && links.find((link) => link.hash === location.hash)) || links.findLast(passed);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    contents.querySelector("summary span").textContent = current?.textContent ?? "";
  }

  function reveal() {
    const place = named(location.hash);
    if (!place?.closest("details:not([open])")) return;
    for (let around = place; (around = around.closest("details:not([open])"));) around.open = true;
    place.scrollIntoView();
  }

  foldBelow("46.01rem", document.querySelector(".menu"));
  if (contents) {
    foldBelow("68.01rem", contents);
    addEventListener("scroll", follow, { passive: true });
    follow();
  }
  addEventListener("hashchange", reveal);
  reveal();
})();
