// Lays out and draws the link graph. The address may end in #PAGE, to start from that page.
(() => {
  const MOST = 400;
  const COLOURS = ["#8a94a6", "#e07b39", "#3b76e0", "#2f9e69", "#a35fd0", "#d6527a", "#1fa3b3", "#b89416"];
  const canvas = document.getElementById("graph");
  const pen = canvas.getContext("2d");
  const colour = (group) => COLOURS[group % COLOURS.length];

  const all = wikiGraph.nodes.map(([url, title, group]) => ({ url, title, group, near: new Set() }));
  for (const [a, b] of wikiGraph.edges) {
    all[a].near.add(all[b]);
    all[b].near.add(all[a]);
  }
  const start = all.find((node) => `#${node.url}` === location.hash);
  const rank = (node) => (node === start) * 2e9 + (start?.near.has(node) ? 1e9 : 0) + node.near.size;
  const nodes = all.sort((a, b) => rank(b) - rank(a)).slice(0, MOST);
  const drawn = new Set(nodes);
  const edges = nodes.flatMap((a) => [...a.near].filter((b) => drawn.has(b) && a.url < b.url).map((b) => [a, b]));

  document.getElementById("graph-note").textContent =
    (all.length > MOST ? `The ${MOST} best linked of ${all.length.toLocaleString()} pages. ` : "") +
    "Click a page to open it; drag and scroll to move.";
  wikiGraph.groups.forEach((name, group) => {
    const [item, dot] = [document.createElement("span"), document.createElement("i")];
    dot.style.background = colour(group);
    item.append(dot, name);
    document.getElementById("legend").append(item);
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

  let scale, left, top, pointed, drag;
  const place = (node) => [node.x * scale + left, node.y * scale + top];
  const radius = (node) => Math.min(16, (nodes.length > 100 ? 2 : 4) + Math.sqrt(node.near.size) * (nodes.length > 100 ? 0.8 : 2));

  function fit() {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const [[x0, x1], [y0, y1]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...nodes.map((node) => node[axis]))));
    scale = Math.min((width - 110) / (x1 - x0), (height - 80) / (y1 - y0), 110);
    [left, top] = [(width - (x0 + x1) * scale) / 2, (height - (y0 + y1) * scale) / 2 - 6];
    draw();
  }

  function draw() {
    const style = getComputedStyle(canvas);
    const focus = pointed || start;
    const lit = (node) => !focus || node === focus || focus.near.has(node);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    pen.lineWidth = 1;
    pen.strokeStyle = style.getPropertyValue("--soft");
    for (const [a, b] of edges) {
      pen.globalAlpha = a === focus || b === focus ? 0.7 : focus || edges.length > 500 ? 0.1 : 0.3;
      pen.beginPath();
      pen.moveTo(...place(a));
      pen.lineTo(...place(b));
      pen.stroke();
    }
    for (const node of nodes) {
      pen.globalAlpha = lit(node) ? 1 : 0.2;
      pen.fillStyle = colour(node.group);
      pen.beginPath();
      pen.arc(...place(node), radius(node), 0, 2 * Math.PI);
      pen.fill();
    }
    Object.assign(pen, {
      globalAlpha: 1, font: `12px ${style.fontFamily}`, textAlign: "center", lineWidth: 4, lineJoin: "round",
      fillStyle: style.color, strokeStyle: style.getPropertyValue("--card"),
    });
    // The best linked pages are named first, and the rest where there is room.
    const taken = [];
    const room = nodes.length > 100 ? 30 : 15;
    for (const node of new Set([focus, ...nodes].filter((node) => node && lit(node)))) {
      const words = node !== focus && node.title.length > 28 ? `${node.title.slice(0, 27)}…` : node.title;
      const half = pen.measureText(words).width / 2 + 4;
      let [x, y] = place(node);
      y += radius(node) + 14;
      if (x > 0 && x < canvas.clientWidth) x = Math.min(Math.max(x, half), canvas.clientWidth - half);
      if (taken.some(([a, b, other]) => Math.abs(a - x) < half + other && Math.abs(b - y) < room)) continue;
      taken.push([x, y, half]);
      pen.strokeText(words, x, y);
      pen.fillText(words, x, y);
    }
  }

  const under = (event) => nodes.find((node) => {
    const [x, y] = place(node);
    return Math.hypot(x - event.offsetX, y - event.offsetY) < radius(node) + 5;
  });
  canvas.addEventListener("pointerdown", (event) => {
    drag = { x: event.offsetX, y: event.offsetY, left, top };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drag) [left, top] = [drag.left + event.offsetX - drag.x, drag.top + event.offsetY - drag.y];
    else pointed = under(event);
    canvas.style.cursor = pointed ? "pointer" : "";
    draw();
  });
  canvas.addEventListener("pointerup", (event) => {
    const node = drag && Math.hypot(left - drag.left, top - drag.top) < 5 && under(event);
    drag = null;
    if (node) location.href = node.url;
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const zoom = Math.exp(-event.deltaY / 500);
    scale *= zoom;
    [left, top] = [event.offsetX + (left - event.offsetX) * zoom, event.offsetY + (top - event.offsetY) * zoom];
    draw();
  }, { passive: false });
  addEventListener("resize", fit);
  layOut();
  fit();
})();
