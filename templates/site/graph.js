// Lays out and draws the link graph. The address may end in #PAGE, to start from that page.
// Each dot and name is a real link, so the browser gives it focus, a menu and a new tab.
(() => {
  const MOST = 400;
  const COLOURS = ["#8a94a6", "#e07b39", "#3b76e0", "#2f9e69", "#a35fd0", "#d6527a", "#1fa3b3", "#b89416"];
  const canvas = document.querySelector(".graph svg");
  const colour = (group) => COLOURS[group] ?? `hsl(${group * 137.5} 55% ${group % 2 ? 38 : 66}%)`;

  const all = wikiGraph.nodes.map(([url, title, group]) => ({ url, title, group, near: new Set() }));
  for (const [a, b] of wikiGraph.edges) {
    all[a].near.add(all[b]);
    all[b].near.add(all[a]);
  }
  const start = all.find((node) => decodeURI(`#${node.url}`) === decodeURI(location.hash));
  const rank = (node) => (node === start) * 2e9 + (start?.near.has(node) ? 1e9 : 0) + node.near.size;
  const nodes = all.sort((a, b) => rank(b) - rank(a)).slice(0, MOST);
  const drawn = new Set(nodes);
  const edges = nodes.flatMap((a) => [...a.near].filter((b) => drawn.has(b) && a.url < b.url).map((b) => [a, b]));

  document.querySelector(".graph-note").textContent =
    (all.length > MOST ? `The ${MOST} best linked of ${all.length.toLocaleString()} pages. ` : "") +
    "Click a page to open it. Drag to move; scroll or pinch to zoom.";
  wikiGraph.groups.forEach((name, group) => {
    const [item, dot] = [document.createElement("span"), document.createElement("i")];
    dot.style.background = colour(group);
    item.append(dot, name);
    document.querySelector(".legend").append(item);
  });

  // Fruchterman and Reingold's method, from a spiral, so that it is the same on every visit.
  function layOut() {
    const wide = canvas.clientWidth / canvas.clientHeight;
    nodes.forEach((node, n) => Object.assign(node, { x: Math.sqrt(n) * Math.cos(n * 2.4), y: Math.sqrt(n) * Math.sin(n * 2.4) }));
    for (let heat = 2; heat > 0.01; heat *= 0.975) {
      for (const a of nodes) {
        let [dx, dy] = [-a.x * 0.5 / wide, -a.y * 0.5 * wide];
        for (const b of nodes) {
          const x = a.x - b.x, y = a.y - b.y, push = 1 / (x * x + y * y + 0.001);
          dx += x * push;
          dy += y * push;
        }
        [a.dx, a.dy] = [dx, dy];
      }
      for (const [a, b] of edges) {
        const x = a.x - b.x, y = a.y - b.y, pull = Math.hypot(x, y) / Math.min(a.near.size, b.near.size) / 2;
        a.dx -= x * pull; a.dy -= y * pull;
        b.dx += x * pull; b.dy += y * pull;
      }
      for (const node of nodes) {
        const step = Math.min(1, heat / Math.hypot(node.dx, node.dy));
        node.x += node.dx * step;
        node.y += node.dy * step;
      }
    }
  }

  function add(parent, tag, attributes = {}) {
    const made = parent.appendChild(document.createElementNS(canvas.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  }

  const crowded = nodes.length > 100;
  const [allLinks, litLinks] = [add(canvas, "path", { class: crowded ? "links faint" : "links" }), add(canvas, "path", { class: "links lit" })];
  const [dots, names] = [add(canvas, "g"), add(canvas, "g", { "aria-hidden": "true" })];
  const tip = add(canvas, "text", { class: "tip" });
  for (const node of nodes) {
    node.radius = Math.min(16, (crowded ? 2 : 4) + Math.sqrt(node.near.size) * (crowded ? 0.8 : 2));
    node.dot = add(add(dots, "a", { href: node.url, "aria-label": node.title }), "circle", { r: node.radius, fill: colour(node.group) });
    node.name = add(add(names, "a", { href: node.url, tabindex: -1 }), "text");
    node.name.textContent = node.title.length > 28 ? `${node.title.slice(0, 27)}…` : node.title;
    for (const link of [node.dot.parentNode, node.name.parentNode]) {
      link.addEventListener("pointerenter", () => light(node));
      link.addEventListener("pointerleave", () => light(start));
    }
    node.dot.parentNode.addEventListener("focus", () => {
      if (node.dot.parentNode.matches(":focus-visible")) bringIntoView(node);
      light(node);
    });
    node.dot.parentNode.addEventListener("blur", () => light(start));
  }
  for (const node of nodes) node.half = node.name.getComputedTextLength() / 2 + 3;

  // Stretches the layout to the frame, in pixels, and clears room under the best linked pages for their names.
  function spreadOut() {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    for (const [axis, size] of [["x", width], ["y", height]]) {
      const [low, high] = [Math.min, Math.max].map((end) => end(...nodes.map((node) => node[axis])));
      const stretch = Math.min((size - 70) / (high - low), 160);
      for (const node of nodes) node[axis] = size / 2 + (node[axis] - (low + high) / 2) * stretch;
    }
    const hubs = [];
    for (const node of nodes.slice(0, width * height / 20000)) {
      if (hubs.every((hub) => Math.abs(hub.x - node.x) > hub.half + node.half + 4 || Math.abs(hub.y - node.y) > 60)) hubs.push(node);
    }
    for (const hub of hubs) {
      for (const node of nodes.filter((each) => !hubs.includes(each))) {
        const [x, y, room] = [node.x - hub.x, node.y - hub.y - hub.radius - 8, node.radius + 8];
        if (Math.abs(x) < hub.half + node.radius && Math.abs(y) < room) node.y += (y < 0 ? -room : room) - y;
      }
    }
  }

  let scale, fitted, left, top, lit;
  const place = (node) => [node.x * scale + left, node.y * scale + top];
  const path = (pairs) => pairs.map(([a, b]) => `M${place(a)}L${place(b)}`).join("");

  function fit() {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const [[x0, x1], [y0, y1]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...nodes.map((node) => node[axis]))));
    scale = fitted = Math.min((width - 60) / (x1 - x0), (height - 60) / (y1 - y0), 1.5);
    [left, top] = [(width - (x0 + x1) * scale) / 2, (height - (y0 + y1) * scale) / 2];
    draw();
  }

  // The best linked pages are named first, and the rest where a name would cover no other, nor a dot.
  function draw() {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const taken = nodes.map((node) => [...place(node), node.radius, node.radius]);
    const isFree = ([x, y], half) => x > half && x < width - half && y > 8 && y < height - 8
      && !taken.some(([a, b, wide, high]) => Math.abs(a - x) < half + wide && Math.abs(b - y) < 7.5 + high);
    allLinks.setAttribute("d", path(edges));
    for (const node of nodes) {
      const [x, y] = place(node);
      const [down, aside] = [node.radius + 8, node.radius + node.half + 1];
      const spots = [[x, y + down], [x, y - down], [x + aside, y], [x - aside, y]];
      const spot = [...spots, ...[-1, 1].flatMap((side) => spots.slice(0, 2).map(([a, b]) => [a + side * (node.half - 10), b]))]
        .find((each) => isFree(each, node.half));
      node.dot.setAttribute("transform", `translate(${x} ${y})`);
      node.name.style.display = spot ? "" : "none";
      if (!spot) continue;
      node.name.setAttribute("transform", `translate(${spot})`);
      taken.push([...spot, node.half + 4, crowded ? 12 : 8]);
    }
    light(lit);
  }

  // Pointing at a page moves nothing, so that a click finds what the eye did.
  function light(focus) {
    lit = focus;
    litLinks.setAttribute("d", focus ? path(edges.filter((pair) => pair.includes(focus))) : "");
    for (const node of nodes) {
      const dim = Boolean(focus) && node !== focus && !focus.near.has(node);
      for (const part of [node.dot, node.name]) part.classList.toggle("dim", dim);
    }
    tip.textContent = focus?.name.style.display ? focus.title : "";
    if (focus) tip.setAttribute("transform", `translate(${place(focus)}) translate(0 ${-focus.radius - 10})`);
  }

  function move(x, y) {
    [left, top] = [left + x, top + y];
    draw();
  }

  function zoom(factor, [x, y] = [canvas.clientWidth / 2, canvas.clientHeight / 2]) {
    factor = Math.min(Math.max(scale * factor, fitted / 2), fitted * 40) / scale;
    scale *= factor;
    move((left - x) * (factor - 1), (top - y) * (factor - 1));
  }

  function bringIntoView(node) {
    const [[x, y], width, height] = [place(node), canvas.clientWidth, canvas.clientHeight];
    if (x < 20 || x > width - 20 || y < 20 || y > height - 20) move(width / 2 - x, height / 2 - y);
  }

  const fingers = new Map();
  let travelled = 0;
  const spot = (event) => {
    const frame = canvas.getBoundingClientRect();
    return [event.clientX - frame.left, event.clientY - frame.top];
  };
  const distance = ([a, b], [x, y]) => Math.hypot(a - x, b - y);
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travelled = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, spot(event));
  });
  addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), spot(event)];
    // A hand that shakes a little still clicks.
    if (!from || (travelled = Math.max(travelled, distance(from, to))) < 6) return;
    const other = [...fingers.values()].find((each) => each !== from);
    fingers.set(event.pointerId, to);
    if (other) zoom(distance(to, other) / (distance(from, other) || 1), other);
    else move(to[0] - from[0], to[1] - from[1]);
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  canvas.addEventListener("click", (event) => {
    if (!event.detail || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (travelled >= 6) return event.preventDefault();
    if (names.contains(event.target)) return;
    // Dots may overlap, and a finger is wider than one.
    const away = (node) => distance(place(node), spot(event));
    const nearest = nodes.filter((node) => away(node) < node.radius + 10).sort((a, b) => away(a) - away(b));
    const node = nearest.find((each) => away(each) <= each.radius) ?? nearest[0];
    event.preventDefault();
    if (node) location.href = node.url;
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), spot(event));
  }, { passive: false });

  const [closer, further] = [() => zoom(1.4), () => zoom(1 / 1.4)];
  const keys = {
    "+": closer, "=": closer, "-": further, 0: fit,
    ArrowLeft: () => move(60, 0), ArrowRight: () => move(-60, 0), ArrowUp: () => move(0, 60), ArrowDown: () => move(0, -60),
  };
  canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  document.querySelectorAll(".zoom button").forEach((button, at) => button.addEventListener("click", [closer, further, fit][at]));

  // A phone changes its height whenever it shows or hides its address bar.
  let width = canvas.clientWidth;
  addEventListener("resize", () => (width === (width = canvas.clientWidth) ? draw() : fit()));
  lit = start;
  layOut();
  spreadOut();
  fit();
})();
