// The header and the lists, and picking a vehicle.
const MOST_LISTED = 2000;

function pick(route, { fit = false } = {}) {
  state.picked?.button?.setAttribute("aria-pressed", "false");
  state.picked = route;
  route?.button?.setAttribute("aria-pressed", "true");
  if (!fit && innerWidth > 720) route?.button?.scrollIntoView({ block: "nearest" });
  $("#all").hidden = !route;
  $("#loads").hidden = !route?.capacity.length;
  $("#times-title").textContent = route ? routeName(route) : "Timeline";
  $("#tip").hidden = true;
  if (fit) map.fit();
  else map.redraw();
  timeline.update();
  drawLoads();
}

function fillList(section, title, items, makeRow) {
  $(section).hidden = items.length === 0;
  const shown = items.length > MOST_LISTED ? `the first ${number(MOST_LISTED)} of ` : "";
  $(`${section} summary`).textContent = `${title} (${shown}${number(items.length)})`;
  $(section).lastElementChild.append(...items.slice(0, MOST_LISTED).map(makeRow));
}

function vehicleRow(route) {
  const facts = [counted(route.tasks.length, "stop"), `cost ${number(route.cost)}`];
  if (route.reloads) facts.push(counted(route.reloads + 1, "trip"));
  if (route.overtime) facts.push(`overtime ${span(route.overtime)}`);
  if (route.lateness) facts.push(`late ${span(route.lateness)}`);
  if (route.capacity.length) {
    const shares = (step) => step.load.map((load, d) => load / (route.capacity[d] || 1));
    facts.push(`${Math.round(100 * extent(route.steps.flatMap(shares))[1])}% full`);
  }
  route.button = element("button");
  route.button.append(element("span", routeName(route)), element("small", facts.join(", ")));
  route.button.style.borderColor = route.colour;
  route.button.onclick = () => pick(route === state.picked ? null : route, { fit: true });
  return route.button;
}

function unassignedRow(task) {
  const button = element("button");
  button.append(element("span", stepName(task)));
  if (task.reason) button.append(element("small", task.reason));
  button.onclick = () => map.centreOn(task.at);
  button.onpointermove = (event) => showTip(event, stepDetails(task));
  return button;
}

document.title = $("#name").textContent = plan.name || "Plan";
const howFar = (value) => (plan.seconds ? `${number(value / 1000)} km` : number(value));
const figures = {
  Cost: number(plan.cost) + (plan.optimal ? " (optimal)" : ""),
  Routes: number(plan.routes.length),
  Stops: number(plan.routes.reduce((sum, route) => sum + route.tasks.length, 0)),
  Unassigned: number(plan.unassigned.length),
  Driving: span(plan.duration),
  Waiting: plan.waiting_time > 0 && span(plan.waiting_time),
  Distance: "distance" in plan && howFar(plan.distance),
  Reloads: plan.reloads > 0 && number(plan.reloads),
  Late: plan.lateness > 0 && span(plan.lateness),
  Overtime: plan.overtime > 0 && span(plan.overtime),
  Moved: plan.moved > 0 && number(plan.moved),
  "Lost prizes": plan.lost_prizes > 0 && number(plan.lost_prizes),
  Balance: plan.balance_cost > 0 && number(plan.balance_cost),
};
for (const [name, value] of Object.entries(figures)) {
  if (value) $("#figures").append(element("dt", name), element("dd", value));
}
fillList("#warnings", "Warnings", plan.warnings, (text) => element("li", text));
fillList("#repairs", "Repairs", plan.repairs, (text) => element("li", text));
fillList("#unassigned", "Unassigned", plan.unassigned, unassignedRow);
fillList("#vehicles", "Vehicles", plan.routes, vehicleRow);
$("#reload-key").hidden = !plan.reloads;
$("#late-key").hidden = !plan.lateness;
$("#convergence").hidden = plan.history.length < 2;
$("#note").hidden = plan.space !== "scaled";

$("#zoom-in").onclick = () => map.zoom(1.5);
$("#zoom-out").onclick = () => map.zoom(1 / 1.5);
$("#fit").onclick = map.fit;
$("#all").onclick = () => pick(null, { fit: true });
document.onkeydown = (event) => {
  if (event.key === "Escape") pick(null);
};
document.onpointerout = (event) => showTip(event, "");

function redrawCharts() {
  timeline.redraw();
  drawLoads();
  drawConvergence();
}
pick(null, { fit: true });
new ResizeObserver(map.fit).observe($("#map"));
const resized = new ResizeObserver(redrawCharts);
for (const part of ["#timeline", "#convergence"]) resized.observe($(part));
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  map.redraw();
  redrawCharts();
};
