// Keeps the form, the answer and the address in step, by making one change at a time.

import { showBoard } from "./board.js";
import { showGame } from "./game.js";

export const MAX_TEXT = 65536;
const TOO_LONG = "The text is too long: over 65,536 characters. Give one game at a time.";

export const form = document.getElementById("question");
export const boxes = form.elements;
export const tool = document.getElementById("tool-form").elements.tool;
export const hasPosition = () => boxes.fen.value.trim() !== "";
export let answer = {};

const byId = (id) => document.getElementById(id);
const controls = [...boxes].filter((control) => control.name);
let queue = Promise.resolve();
let visits = 0;
let draft = null; // the box whose half-typed text is in the history's present entry

// A change waits until those before it are answered, since a click builds on the last answer.
// The history gets an entry for each question, and none for the keystrokes on the way to it.
export function take(change, { typedIn = null, isVisit = false } = {}) {
  const visit = isVisit ? ++visits : visits;
  queue = queue.then(async () => {
    await change();
    enableControls();
    answer = await ask();
    show();
    // An answer that comes after Back or Forward must not write over where they led.
    if (!answer.board || visit !== visits) return;
    boxes.walk.value = answer.walk?.join(" ") ?? ""; // a move that was refused is forgotten
    const query = toQuery();
    if (answer.game) query.set("fen", answer.game.pgn); // without its comments, it is short
    if (answer.game) query.set("ply", answer.game.ply);
    const address = `?${query.toString() || "start="}`; // a bare address would mean the example
    const isSame = isVisit || address === location.search || (typedIn && typedIn === draft);
    history[isSame ? "replaceState" : "pushState"](null, "", address);
    draft = answer.complete ? null : typedIn;
  }).catch(reportError);
}

export function fill(query) {
  const values = new URLSearchParams(query);
  for (const control of controls) {
    const value = values.get(control.name) ?? "";
    if (control.type !== "checkbox") control.value = value;
    else control.checked = control.defaultChecked !== (value === control.value);
  }
  if (boxes.avoid.selectedIndex < 0) boxes.avoid.selectedIndex = 0;
}

// Defaults are left out, so an address means the same when the page gains a control.
function toQuery() {
  const pairs = controls
    .filter((control) => !control.matches(":disabled"))
    .filter((control) => control.type !== "checkbox" || control.checked !== control.defaultChecked)
    .map((control) => [control.name, control.value.trim()]);
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

// A position brings its own obstacles and rules, and a heat map would give a practice away.
function enableControls() {
  const practising = boxes.practice.checked;
  boxes.rules.disabled = !hasPosition();
  boxes.blocked.disabled = form.querySelector("[value=blocked]").disabled = hasPosition();
  boxes.heat.disabled = practising;
  if (practising && byId("move-tool").hidden) tool.value = "move";
  byId("move-tool").hidden = !practising;
  if (tool.value === "blocked" && hasPosition()) tool.value = "end";
  if (tool.value === "move" && !practising) tool.value = "end";
}
form.addEventListener("input", enableControls); // at once, even while an answer is awaited

// A failure is an answer too, without a board.
async function ask() {
  const failure = (detail, errors = {}) => ({ headline: "No answer", detail, errors, knights: [] });
  const long = controls.find((control) => control.value.length > MAX_TEXT);
  if (long) return failure(TOO_LONG, { [long.name]: TOO_LONG });
  try {
    const response = await fetch(`answer?${toQuery()}`);
    return response.ok ? await response.json() : failure(await response.text());
  } catch {
    return failure("The server cannot be reached. Is knightfast serve still running?");
  }
}

function show() {
  for (const id of ["headline", "detail", "objection", "targets", "colours", "place", "turn"]) {
    setText(id, answer[id]);
  }
  for (const box of ["start", "end", "blocked", "fen"]) {
    setText(`${box}-error`, answer.errors[box]);
    boxes[box].ariaInvalid = box in answer.errors;
  }
  byId("stepper").hidden = !answer.count;
  boxes.previous.hidden = boxes.next.hidden = answer.count < 2;
  byId("attempt").hidden = !answer.walk;
  boxes.hint.parentNode.hidden = byId("goals").hidden = !hasPosition();
  byId("game").hidden = byId("steps").hidden = !answer.game;
  setText("players", answer.game?.players);
  if (answer.game) showGame(answer.game);
  if (answer.board) showBoard(answer.board);
}

// A screen reader repeats whatever is written, changed or not.
function setText(id, text = "") {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
