// A row for each vehicle, or for each step of the picked one. Only the rows in sight are drawn.
const timeline = (() => {
  const box = $("#timeline");
  const canvas = $("#timeline canvas");
  const [ROW, TOP] = [18, 22];
  let rows = [];
  let [first, last] = [0, 1];
  const left = () => Math.min(170, canvas.clientWidth / 3);

  /** From a time to its x. */
  function axis() {
    const [from, to] = [left(), canvas.clientWidth - 16];
    return (time) => from + (to - from) * clamp((time - first) / (last - first), 0, 1);
  }

  function ticks() {
    const least = (last - first) / Math.max(1, (canvas.clientWidth - left()) / 100);
    const round = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least)));
    const hours = [1, 2, 3, 6, 12, 24, 48, 168].map((count) => 3600 * count);
    const onClock = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, ...hours];
    const gap = (plan.seconds ? onClock : []).concat(round).find((each) => each >= least);
    const start = Math.ceil(first / gap);
    const count = Math.floor(last / gap) - start + 1;
    return Array.from({ length: count }, (_, index) => {
      const time = (start + index) * gap;
      const text = clock(time).slice(isTimestamp(time) ? 5 : 0);
      return { time, text: plan.seconds && gap >= 60 ? text.slice(0, -3) : text };
    });
  }

  /** Keeps both ends, since long ids differ in their last digits. */
  function shortened(text, length) {
    return text.length > length ? `${text.slice(0, length - 8)}\u2026${text.slice(-6)}` : text;
  }

  function drawRow(context, row, y, x, colours) {
    const bar = (from, to, height, colour, least = 0) => {
      context.fillStyle = colour;
      context.fillRect(x(from), y - height / 2, Math.max(least, x(to) - x(from)), height);
    };
    for (const [open, close] of row.steps[0].windows) {
      if (open <= last && (close ?? last) >= first) bar(open, close ?? last, 16, colours.window, 1);
    }
    bar(row.from, row.steps.at(-1).arrival, 2, row.route.colour);
    for (const step of row.steps) {
      const colour = step.type === "break" ? colours.pause : row.route.colour;
      bar(step.arrival, begin(step), 6, colours.wait);
      context.fillStyle = step.violations ? colours.bad : colour;
      const width = x(departure(step)) - x(begin(step));
      context.fillRect(x(begin(step)), y - 6, Math.max(1.5, width - 1), 12);
      if (step.type === "reload") {
        Object.assign(context, { strokeStyle: colours.ink, lineWidth: 1.5 });
        context.strokeRect(x(begin(step)), y - 6, Math.max(1.5, width - 1), 12);
      }
      if (!step.lateness) continue;
      const due = x(begin(step) - step.lateness);
      context.fillStyle = colours.late;
      context.fillRect(due, y + 6, Math.max(3, x(begin(step)) - due), 3);
    }
  }

  const redraw = onNextFrame(() => {
    const context = freshContext(canvas);
    const x = axis();
    const names = ["window", "wait", "pause", "bad", "late", "ink", "faint", "rule"];
    const colours = Object.fromEntries(names.map((name) => [name, paint(name)]));
    const marks = ticks();
    context.fillStyle = colours.rule;
    for (const { time } of marks) context.fillRect(x(time), TOP, 1, canvas.clientHeight);
    const top = Math.floor(box.scrollTop / ROW);
    rows.slice(top, top + Math.ceil(canvas.clientHeight / ROW) + 1).forEach((row, index) => {
      const y = TOP + (top + index + 0.5) * ROW - box.scrollTop;
      drawRow(context, row, y, x, colours);
      context.fillStyle = colours.ink;
      context.fillText(shortened(row.name, (left() - 20) / 6), 12, y, left() - 20);
    });
    context.clearRect(0, 0, canvas.clientWidth, TOP);
    context.fillStyle = colours.faint;
    if (isTimestamp(first)) context.fillText("UTC", 12, TOP / 2);
    context.textAlign = "center";
    for (const { time, text } of marks) context.fillText(text, x(time), TOP / 2);
  });

  function update() {
    const routes = state.picked ? [state.picked] : plan.routes;
    const wholeRow = (route) => ({
      route,
      name: routeName(route),
      steps: route.steps,
      from: route.steps[0].arrival,
    });
    const stepRow = (step, index, steps) => ({
      route: step.route,
      name: (step.order ? `${step.order}. ` : "") + stepName(step),
      steps: [step],
      from: index ? departure(steps[index - 1]) : step.arrival,
    });
    rows = state.picked ? state.picked.steps.map(stepRow) : routes.map(wholeRow);
    [first, last] = extent(routes.flatMap(({ steps }) => [steps[0].arrival, steps.at(-1).arrival]));
    const margin = (last - first) / 50 || 1;
    [first, last] = [Math.max(0, first - margin), last + margin];
    fitScroll();
    box.scrollTop = 0;
  }

  function fitScroll() {
    const hidden = TOP + rows.length * ROW - box.clientHeight;
    box.lastElementChild.style.height = `${Math.max(0, hidden)}px`;
    redraw();
  }

  function rowAt(event) {
    if (event.offsetY < TOP) return undefined;
    return rows[Math.floor((event.offsetY - TOP + box.scrollTop) / ROW)];
  }

  canvas.onpointermove = (event) => {
    const row = rowAt(event);
    canvas.style.cursor = row ? "pointer" : "";
    const x = axis();
    const isUnder = (step) =>
      event.offsetX >= x(step.arrival) - 2 && event.offsetX <= x(departure(step)) + 2;
    const step = state.picked ? row?.steps[0] : row?.steps.find(isUnder);
    showTip(event, step ? stepDetails(step) : row?.name);
  };
  canvas.onclick = (event) => {
    const row = rowAt(event);
    if (row && !state.picked) pick(row.route, { fit: true });
    else if (row?.steps[0].at) map.centreOn(row.steps[0].at);
  };
  box.onscroll = redraw;

  return { update, redraw: fitScroll, axis };
})();
