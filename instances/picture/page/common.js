// The plan, and what all the views share. The user's text only ever goes into textContent.
const $ = (selector) => document.querySelector(selector);
const plan = JSON.parse($("#data").textContent);
const state = { picked: null };

const isTask = (step) => !["start", "end", "break", "reload"].includes(step.type);
const begin = (step) => step.arrival + step.waiting_time;
const departure = (step) => begin(step) + step.setup + step.service;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const paint = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

for (const route of plan.routes) {
  for (const step of route.steps) step.route = route;
  route.tasks = route.steps.filter(isTask);
  route.tasks.forEach((task, index) => (task.order = index + 1));
}

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low <= high ? [low, high] : [0, 0];
}

function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const number = (value) => numbers.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function span(value) {
  if (!plan.seconds) return number(value);
  const two = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  return `${Math.floor(value / 3600)}:${two(value / 60)}:${two(value)}`;
}

const isTimestamp = (time) => plan.seconds && time >= 1e9 && time < 1e11;

function clock(time) {
  if (!isTimestamp(time)) return span(time);
  return new Date(1000 * time).toISOString().slice(0, 19).replace("T", " ");
}

const described = (name, thing) => (thing.description ? `${name}: ${thing.description}` : name);
const routeName = (route) => described(`Vehicle ${route.id}`, route);
const stepName = (step) => described(`${step.type} ${step.id ?? ""}`.trim(), step);

function stepDetails(step) {
  const lines = [stepName(step), step.route ? routeName(step.route) : "Unassigned"];
  if (step.route) lines.push(`Arrives ${clock(step.arrival)}`);
  if (step.waiting_time) lines.push(`Waits ${span(step.waiting_time)}`);
  if (step.lateness) lines.push(`Late by ${span(step.lateness)}`);
  if ("ride_time" in step) lines.push(`Rides ${span(step.ride_time)}`);
  if (step.setup || step.service) lines.push(`Leaves ${clock(departure(step))}`);
  for (const [open, close] of step.windows.slice(0, 5)) {
    lines.push(`Window ${clock(open)} ${close === null ? "onward" : `to ${clock(close)}`}`);
  }
  if (step.load?.length) {
    const share = (load, d) => `${number(load)} of ${number(step.route.capacity[d])}`;
    lines.push(`Load ${step.load.map(share).join(", ")}`);
  }
  if (step.locked) lines.push("Locked to its vehicle");
  if (step.reason) lines.push(step.reason);
  if (step.violations) lines.push(`Breaks a rule: ${step.violations.join(", ")}`);
  return lines.join("\n");
}

/** Shows `text` beside the pointer, or nothing if it is empty. */
function showTip(event, text) {
  const tip = $("#tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tip.offsetWidth)}px`;
  const below = event.clientY + 14 + tip.offsetHeight < innerHeight;
  tip.style.top = `${event.clientY + (below ? 14 : -14 - tip.offsetHeight)}px`;
}

/** Clears the canvas, and returns a context that draws in CSS pixels. */
function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const size = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return Object.assign(context, {
    font: "11px system-ui, sans-serif",
    textAlign: "left",
    textBaseline: "middle",
    lineJoin: "round",
    globalAlpha: 1,
  });
}

function strokeThrough(context, points, colour, width) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
}

/** Returns a function that has `draw` called before the next frame, once however often it asks. */
function onNextFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}
