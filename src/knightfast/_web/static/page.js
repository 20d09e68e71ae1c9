// Turns what the user does into the next question. The rules of chess are all in the server.

import { addEntry, currentQuery, EXAMPLE, replaceEntry } from "./address.js";
import { Board } from "./board.js";
import { boxes, enableControls, fill, form, hasPosition, tool, toQuery } from "./form.js";
import { BLANK, fetchAnswer } from "./server.js";
import { showWords } from "./words.js";

const VIEWS = ["heat", "flip"]; // the controls that leave the question as it is

const byId = (id) => document.getElementById(id);
const board = new Board(byId("picture"), byId("squares"), { choose, drop });

let answer = BLANK;
let asked = null;
let queue = Promise.resolve();
let visits = 0;
let startIsExample = false;

// Makes a change once those before it are answered, since a click builds on the last answer.
function inTurn(change, record = addEntry) {
  const visit = visits;
  const turn = async () => {
    change();
    await ask();
    // An answer that comes after Back or Forward must not write over where they led.
    if (asked !== null && visit === visits) record(asked);
  };
  queue = queue.then(turn).catch(reportError);
}

async function ask() {
  enableControls();
  const query = toQuery();
  if (query.toString() === asked) return;
  answer = await fetchAnswer(query);
  showWords(answer);
  asked = null;
  if (!answer.board) return;
  board.show(answer.board);
  // A move that was refused is forgotten.
  boxes.walk.value = answer.walk?.join(" ") ?? "";
  if (boxes.walk.value) query.set("walk", boxes.walk.value);
  else query.delete("walk");
  asked = query.toString();
}

function openAddress() {
  const query = currentQuery();
  visits += 1;
  inTurn(() => {
    fill(query);
    startIsExample = query === EXAMPLE;
  }, replaceEntry);
}

function changed(box) {
  if (box === "fen" && startIsExample) boxes.start.value = ""; // it has no knight there
  if (box === "fen" || box === "start") startIsExample = false;
  if (!VIEWS.includes(box)) boxes.route.value = boxes.walk.value = "";
}

function set(box, value) {
  boxes[box].value = value;
  changed(box);
}

function choose(name) {
  const chosen = tool.value;
  if (chosen === "start") tool.value = "end";
  if (chosen === "end" && boxes.practice.checked) tool.value = "move";
  inTurn(() => {
    const box = boxFor(chosen, name);
    if (box === "move") move(name);
    else set(box, box === "blocked" ? toggled(name) : name);
  });
}

// A click that makes no sense for the chosen tool sets what the question needs.
function boxFor(chosen, name) {
  if (chosen === "start" && hasPosition() && !answer.knights.includes(name)) return "end";
  if (chosen === "move" && !answer.walk) return answer.knights.length ? "end" : "start";
  return chosen;
}

// A position's pieces stay where they are, so there a drag asks for the way.
function drop(from, to) {
  inTurn(() => {
    if (answer.walk) {
      tool.value = "move";
      move(`${from} ${to}`);
    } else if (hasPosition()) {
      set("start", from);
      set("end", to);
    } else {
      set("start", answer.knights.map((name) => (name === from ? to : name)).join(" "));
    }
  });
}

function move(squares) {
  boxes.walk.value += ` ${squares}`;
}

function undo() {
  boxes.walk.value = boxes.walk.value.split(" ").slice(0, -1).join(" ");
}

function reveal() {
  boxes.practice.checked = false;
  boxes.practice.focus({ preventScroll: true }); // the button that had the focus is about to go
  changed("practice");
}

function toggled(name) {
  if (!answer.blocked) return boxes.blocked.value; // refused text stays, to be mended
  const squares = new Set(answer.blocked);
  if (!squares.delete(name)) squares.add(name);
  return [...squares].join(" ");
}

function step(by) {
  if (answer.count < 2) return;
  const route = ((answer.route - 1 + by + answer.count) % answer.count) + 1;
  boxes.route.value = route > 1 ? route : "";
}

function clear() {
  tool.value = "start";
  inTurn(() => fill(""));
}

function onClick(button, change) {
  button.addEventListener("click", () => inTurn(change));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  enableControls();
  const typedIn = target.type === "text" ? target.name : null;
  const record = (query) => addEntry(query, typedIn, answer.complete);
  inTurn(() => changed(target.name), record);
});
onClick(boxes.previous, () => step(-1));
onClick(boxes.next, () => step(1));
onClick(boxes.undo, undo);
onClick(boxes.restart, () => set("walk", ""));
onClick(boxes.reveal, reveal);
for (const button of byId("goals").querySelectorAll("button")) {
  onClick(button, () => set("end", button.value));
}
boxes.clear.addEventListener("click", clear);
addEventListener("popstate", openAddress);
openAddress();
