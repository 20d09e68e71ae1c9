// Keeps the form, the address and the server's answer in step. It knows nothing of chess.

import { Board } from "./board.js";

const EXAMPLE = "start=g2&end=a8&heat=1";
const NOTHING = { headline: "", detail: "", colours: "", place: "", route: 0, count: 0, errors: {} };

const byId = (id) => document.getElementById(id);
const form = byId("question");
const tool = byId("tool-form").elements.tool;
const board = new Board(byId("picture"), byId("squares"), choose);

let answer = NOTHING;
let queue = Promise.resolve();
let asked = null;
let startIsExample = !location.search;

// Makes a change once those before it are answered, since a click builds on the last answer.
function inTurn(change) {
  queue = queue.then(change).then(ask).catch(reportError);
}

function fill(query) {
  const values = new URLSearchParams(query);
  for (const control of form.querySelectorAll("[name]:not([form])")) {
    const value = values.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = value === control.value;
    else control.value = value;
  }
  if (byId("avoid").selectedIndex < 0) byId("avoid").selectedIndex = 0;
}

// A position brings its own obstacles. Disabled controls stay out of the question.
function enableControls() {
  const hasPosition = byId("fen").value.trim() !== "";
  byId("avoid").disabled = !hasPosition;
  byId("blocked").disabled = form.querySelector("[value=blocked]").disabled = hasPosition;
  if (hasPosition && tool.value === "blocked") tool.value = "end";
}

async function ask() {
  enableControls();
  const filled = [...new FormData(form)].filter(([, value]) => value.trim());
  const query = new URLSearchParams(filled).toString();
  if (query === asked) return;
  const reply = await fetchAnswer(query);
  show(reply);
  asked = reply.board ? query : null;
  // A bare address means the example, so an empty question says that it is empty.
  if (reply.board) history.replaceState(null, "", `?${query || "start="}`);
}

async function fetchAnswer(query) {
  const failure = (detail) => ({ ...NOTHING, headline: "No answer", detail });
  try {
    const response = await fetch(`answer?${query}`);
    return response.ok ? await response.json() : failure(await response.text());
  } catch {
    return failure("The server cannot be reached. Is knightfast serve still running?");
  }
}

function show(reply) {
  answer = reply;
  for (const id of ["headline", "detail", "colours", "place"]) setText(id, answer[id]);
  for (const box of ["start", "end", "blocked", "fen"]) {
    setText(`${box}-error`, answer.errors[box] ?? "");
    byId(box).setAttribute("aria-invalid", box in answer.errors);
  }
  byId("stepper").hidden = answer.count === 0;
  byId("previous").hidden = byId("next").hidden = answer.count < 2;
  if (answer.board) board.show(answer.board);
}

// A screen reader repeats whatever is written, changed or not.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function choose(name) {
  const box = tool.value;
  if (box === "start") tool.value = "end";
  inTurn(() => {
    byId(box).value = box === "blocked" ? toggled(name) : name;
    changed(box);
  });
}

function toggled(name) {
  if (!answer.blocked) return byId("blocked").value; // refused text stays, to be mended
  const squares = new Set(answer.blocked);
  if (!squares.delete(name)) squares.add(name);
  return [...squares].join(" ");
}

function changed(box) {
  if (box === "fen" && startIsExample) byId("start").value = ""; // it has no knight there
  if (box === "fen" || box === "start") startIsExample = false;
  if (box !== "heat" && box !== "flip") byId("route").value = "";
}

function step(by) {
  if (answer.count < 2) return;
  const route = ((answer.route - 1 + by + answer.count) % answer.count) + 1;
  byId("route").value = route > 1 ? route : "";
}

function clear() {
  tool.value = "start";
  inTurn(() => fill(""));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.form === form) inTurn(() => changed(target.name));
});
byId("previous").addEventListener("click", () => inTurn(() => step(-1)));
byId("next").addEventListener("click", () => inTurn(() => step(1)));
byId("clear").addEventListener("click", clear);
inTurn(() => fill(location.search || EXAMPLE));
