// The routes. While the view moves, a large plan's last drawing is shifted instead of redone.
const map = (() => {
  const canvas = $("#map canvas");
  const sheet = document.createElement("canvas");
  const stops = plan.routes.flatMap((route) => route.tasks).concat(plan.unassigned);
  const isLarge = plan.routes.reduce((sum, route) => sum + route.road.length, stops.length) > 1500;
  const reloads = new Map();
  const depots = new Map();
  for (const route of plan.routes) {
    const places = route.steps.filter((step) => step.at).map((step) => step.at);
    route.line = route.road.length > 1 ? route.road : places;
    for (const step of route.steps) {
      if (step.type === "reload") reloads.set(String(step.at), step.at);
    }
    if (route.start) depots.set(String(places[0]), places[0]);
    if (route.end) depots.set(String(places.at(-1)), places.at(-1));
  }

  let view = { x: 0, y: 0, scale: 1 }; // The point in the middle, and pixels to a unit.
  let wholeScale = 1;
  let drawn = null; // The view that the sheet shows.
  let settling = 0;
  const size = () => [canvas.clientWidth, canvas.clientHeight];

  function projection() {
    const [width, height] = size();
    const { x, y, scale } = view;
    return (at) => [width / 2 + (at[0] - x) * scale, height / 2 + (at[1] - y) * scale];
  }

  function dots(context, points, radius) {
    const [width, height] = size();
    const path = new Path2D();
    for (const [x, y] of points) {
      if (x < -radius || y < -radius || x > width + radius || y > height + radius) continue;
      if (radius < 2) {
        path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      } else {
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
      }
    }
    context.fill(path);
    return path;
  }

  function drawRoute(context, route, project, radius) {
    const line = route.line.map(project);
    const width = radius < 2 ? 1 : Math.min(2.2, radius / 2);
    const alpha = context.globalAlpha;
    // In a crowd, the legs to and from the depots would hide everything else.
    if (line.length > 3 && route.line !== route.road && plan.routes.length > 8) {
      context.globalAlpha = route === state.picked ? 1 : alpha * (isLarge ? 0.1 : 0.3);
      strokeThrough(context, line.slice(0, 2), route.colour, width);
      strokeThrough(context, line.slice(-2), route.colour, width);
      context.globalAlpha = alpha;
      line.shift();
      line.pop();
    }
    strokeThrough(context, line, route.colour, width);
    const places = route.tasks.map((task) => project(task.at));
    context.fillStyle = route.colour;
    dots(context, places, radius);
    if (radius < 8) return;
    Object.assign(context, { fillStyle: "#fff", textAlign: "center" });
    places.forEach(([x, y], index) => context.fillText(index + 1, x, y + 0.5));
  }

  function drawSheet() {
    const context = freshContext(sheet, ...size());
    const project = projection();
    const room = (Math.min(...size()) * view.scale) / wholeScale / Math.sqrt(stops.length + 1);
    const radius = clamp(room / 9, 0.9, 4.5);
    context.globalAlpha = state.picked ? 0.16 : 1;
    for (const route of plan.routes) {
      if (route !== state.picked) drawRoute(context, route, project, radius);
    }
    context.globalAlpha = 1;
    const pickedRadius = state.picked?.tasks.length < 100 ? 9 : radius;
    if (state.picked) drawRoute(context, state.picked, project, pickedRadius);
    Object.assign(context, { fillStyle: paint("paper"), strokeStyle: paint("bad"), lineWidth: 2 });
    const places = (steps) => steps.map((step) => project(step.at));
    context.stroke(dots(context, places(plan.unassigned), Math.max(2.5, radius + 1)));
    const ring = (has, colour, gap) => {
      const seen = (state.picked?.tasks ?? stops).filter((stop) => stop.route && has(stop));
      Object.assign(context, { fillStyle: "#0000", strokeStyle: paint(colour), lineWidth: 1.5 });
      context.stroke(dots(context, places(seen), pickedRadius + gap));
    };
    ring((stop) => stop.locked, "ink", 1);
    ring((stop) => stop.lateness, "late", 3);
    Object.assign(context, { strokeStyle: paint("ink"), lineWidth: 2 });
    context.stroke(dots(context, [...reloads.values()].map(project), 10));
    context.fillStyle = paint("bad");
    dots(context, places(stops.filter((stop) => stop.violations)), Math.max(2.5, radius));
    Object.assign(context, { fillStyle: paint("ink"), strokeStyle: paint("paper") });
    for (const [x, y] of [...depots.values()].map(project)) {
      context.strokeRect(x - 5, y - 5, 10, 10);
      context.fillRect(x - 5, y - 5, 10, 10);
    }
    drawn = { ...view };
  }

  const show = onNextFrame(() => {
    if (!drawn || !isLarge) drawSheet();
    const [width, height] = size().map((side) => (side * view.scale) / drawn.scale);
    const [x, y] = projection()([drawn.x, drawn.y]);
    const context = freshContext(canvas);
    context.imageSmoothingEnabled = false;
    context.drawImage(sheet, x - width / 2, y - height / 2, width, height);
  });

  function redraw() {
    drawn = null;
    show();
  }

  function moveTo(next) {
    view = next;
    show();
    clearTimeout(settling);
    if (isLarge) settling = setTimeout(redraw, 120);
  }

  function pan(right, down) {
    moveTo({ ...view, x: view.x - right / view.scale, y: view.y - down / view.scale });
  }

  /** Keeps the point under (x, y) where it is. */
  function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const scale = clamp(view.scale * factor, wholeScale / 4, wholeScale * 1e5);
    const shift = 1 / view.scale - 1 / scale;
    const [width, height] = size();
    moveTo({ x: view.x + (x - width / 2) * shift, y: view.y + (y - height / 2) * shift, scale });
  }

  function viewOf(points) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(points.map((p) => p[axis])));
    const [width, height] = size().map((side) => Math.max(1, side - 56));
    const scale = Math.min(width / (right - left), height / (bottom - top));
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale: isFinite(scale) ? scale : 1 };
  }

  function fit() {
    const lines = plan.routes.flatMap((route) => route.line);
    const whole = viewOf(lines.concat(stops.map((stop) => stop.at)));
    wholeScale = whole.scale;
    view = state.picked ? viewOf(state.picked.line) : whole;
    redraw();
  }

  function centreOn([x, y]) {
    view = { x, y, scale: Math.max(view.scale, 4 * wholeScale) };
    redraw();
  }

  function stopAt(event) {
    const project = projection();
    let [found, least] = [null, 12];
    for (const stop of stops) {
      const [x, y] = project(stop.at);
      const bonus = stop.route === state.picked ? 3 : 0;
      const distance = Math.hypot(x - event.offsetX, y - event.offsetY) - bonus;
      if (distance < least) [found, least] = [stop, distance];
    }
    return found;
  }

  const pointers = new Map();
  let dragged = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    dragged = 0;
  };
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    const stop = last ? null : stopAt(event);
    showTip(event, stop && stepDetails(stop));
    canvas.style.cursor = stop ? "pointer" : "";
    if (!last) return;
    const now = [event.offsetX, event.offsetY];
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    pointers.set(event.pointerId, now);
    dragged += apart(now, last);
    if (other) zoom((apart(now, other) + 1) / (apart(last, other) + 1), ...other);
    else pan(now[0] - last[0], now[1] - last[1]);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onclick = (event) => {
    if (dragged < 5) pick(stopAt(event)?.route ?? null);
  };
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.onkeydown = (event) => {
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    if (event.ctrlKey || event.metaKey || !(factor || way[event.key])) return;
    event.preventDefault();
    if (factor) zoom(factor);
    else pan(...way[event.key].map((step) => 60 * step));
  };

  return { fit, zoom, centreOn, redraw, place: (at) => projection()(at) };
})();
