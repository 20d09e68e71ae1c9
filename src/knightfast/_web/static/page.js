// What each click, drag and key does to the question. The rules of chess are all in the server.

import { watchBoard } from "./board.js";
import { answer, boxes, fill, form, hasPosition, MAX_TEXT, take, tool } from "./turns.js";

const EXAMPLE = "?start=g2&end=a8";
const VIEWS = ["heat", "flip", "hint"]; // the controls that leave the question as it is

let startIsExample = false;

function openAddress() {
  const query = location.search || EXAMPLE;
  startIsExample = query === EXAMPLE;
  take(() => fill(query), { isVisit: true });
}

function changed(box) {
  if (box === "fen" && startIsExample) boxes.start.value = ""; // it has no knight there
  if (box === "fen" || box === "start") startIsExample = false;
  if (box === "fen") boxes.ply.value = "";
  if (!VIEWS.includes(box)) boxes.route.value = boxes.walk.value = "";
}

function set(box, value) {
  boxes[box].value = value;
  changed(box);
}

// A click that makes no sense for the chosen tool sets what the question needs.
function choose(name) {
  const chosen = tool.value;
  if (chosen === "start") tool.value = "end";
  if (chosen === "end" && boxes.practice.checked) tool.value = "move";
  take(() => {
    if (chosen === "blocked") toggle(name);
    else if (chosen === "move" && answer.walk) boxes.walk.value += ` ${name}`;
    else if (chosen === "move" && answer.complete) return; // an exercise without a route stays
    else if (chosen === "move") set(hasPosition() || answer.knights.length ? "end" : "start", name);
    else set(hasPosition() && !answer.knights.includes(name) ? "end" : chosen, name);
  });
}

// A position's pieces stay where they are, so there a drag asks for the way.
function drop(from, to) {
  take(() => {
    if (answer.walk) {
      tool.value = "move";
      boxes.walk.value += ` ${from} ${to}`;
    } else if (tool.value === "move" && answer.complete) {
      return;
    } else if (hasPosition()) {
      set("start", from);
      set("end", to);
    } else {
      set("start", answer.knights.map((name) => (name === from ? to : name)).join(" "));
    }
  });
}

function toggle(name) {
  if (!answer.blocked) return; // refused text stays, to be mended
  const squares = new Set(answer.blocked);
  if (!squares.delete(name)) squares.add(name);
  set("blocked", [...squares].join(" "));
}

function showRoute(by) {
  const next = ((answer.route - 1 + by + answer.count) % answer.count) + 1;
  boxes.route.value = next > 1 ? next : "";
}

function step(by) {
  const { ply, moves } = answer.game ?? {};
  if (moves) set("ply", Math.min(moves.length, Math.max(0, ply + by)));
}

// Takes a file or a text that was dropped or pasted anywhere but into a box.
function receive(event) {
  const data = event.dataTransfer ?? event.clipboardData;
  const [file] = data.files;
  if (!file && event.target.matches("#ends input, #blocked, #fen")) return;
  event.preventDefault();
  // Enough is read of a long file to have it refused: a character has at most four bytes.
  const text = file ? file.slice(0, 4 * MAX_TEXT + 4).text() : data.getData("text");
  take(async () => set("fen", await text));
}

// What each button does, by its id.
const ACTIONS = {
  previous: () => showRoute(-1),
  next: () => showRoute(1),
  first: () => step(-Infinity),
  back: () => step(-1),
  forward: () => step(1),
  last: () => step(Infinity),
  undo: () => boxes.walk.value = boxes.walk.value.split(" ").slice(0, -1).join(" "),
  restart: () => set("walk", ""),
  check: () => set("end", "check"),
  outpost: () => set("end", "outpost"),
  fork: () => set("end", "fork"),
  reveal() {
    boxes.practice.checked = false;
    boxes.practice.focus({ preventScroll: true }); // the button that had the focus is about to go
    changed("practice");
  },
  clear: () => fill(""),
};

for (const [id, action] of Object.entries(ACTIONS)) boxes[id].onclick = () => take(action);
boxes.clear.addEventListener("click", () => tool.value = "start");
form.onsubmit = (event) => event.preventDefault();
form.oninput = ({ target }) => {
  if (target.form !== form) return;
  const typedIn = target.type.startsWith("text") ? target.name : null;
  take(() => changed(target.name), { typedIn });
};
document.getElementById("moves").onclick = ({ target }) => {
  if (target.matches("button")) take(() => set("ply", target.value));
};
addEventListener("keydown", ({ key, target, altKey, metaKey }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const isTaken = target.matches("input:not([type=checkbox]), textarea, select, #squares *");
  if (by && answer.game && !isTaken && !altKey && !metaKey) take(() => step(by));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", receive);
addEventListener("paste", receive);
addEventListener("popstate", openAddress);
watchBoard(choose, drop);
openAddress();
