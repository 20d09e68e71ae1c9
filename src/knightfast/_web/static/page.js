// What each click, drag and key does to the question. The rules of chess are all in the server.

import { currentQuery, EXAMPLE } from "./address.js";
import { Board } from "./board.js";
import { boxes, enableControls, fill, form, hasPosition, tool } from "./form.js";
import { Turns } from "./turns.js";
import { showWords } from "./words.js";

const VIEWS = ["heat", "flip"]; // the controls that leave the question as it is

const byId = (id) => document.getElementById(id);
const board = new Board(byId("picture"), byId("squares"), { choose, drop });
const turns = new Turns((reply) => {
  showWords(reply);
  if (reply.board) board.show(reply.board);
});

let startIsExample = false;

function openAddress() {
  const query = currentQuery();
  turns.visit(() => {
    fill(query);
    startIsExample = query === EXAMPLE;
  });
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
  turns.take(() => {
    const box = boxFor(chosen, name);
    if (box === "move") move(name);
    else set(box, box === "blocked" ? toggled(name) : name);
  });
}

// A click that makes no sense for the chosen tool sets what the question needs.
function boxFor(chosen, name) {
  const { knights, walk } = turns.answer;
  if (chosen === "start" && hasPosition() && !knights.includes(name)) return "end";
  if (chosen === "move" && !walk) return hasPosition() || knights.length ? "end" : "start";
  return chosen;
}

// A position's pieces stay where they are, so there a drag asks for the way.
function drop(from, to) {
  turns.take(() => {
    if (turns.answer.walk) {
      tool.value = "move";
      move(`${from} ${to}`);
    } else if (hasPosition()) {
      set("start", from);
      set("end", to);
    } else {
      set("start", turns.answer.knights.map((name) => (name === from ? to : name)).join(" "));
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
  if (!turns.answer.blocked) return boxes.blocked.value; // refused text stays, to be mended
  const squares = new Set(turns.answer.blocked);
  if (!squares.delete(name)) squares.add(name);
  return [...squares].join(" ");
}

function step(by) {
  const { route, count } = turns.answer;
  if (count < 2) return;
  const next = ((route - 1 + by + count) % count) + 1;
  boxes.route.value = next > 1 ? next : "";
}

function clear() {
  tool.value = "start";
  turns.take(() => fill(""));
}

function onClick(button, change) {
  button.addEventListener("click", () => turns.take(change));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  enableControls();
  turns.take(() => changed(target.name), target.type === "text" ? target.name : null);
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
