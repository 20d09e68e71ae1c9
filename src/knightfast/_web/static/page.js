// What each click, drag and key does to the question. The rules of chess are all in the server.

import { watchBoard } from "./board.js";
import { answer, boxes, enableControls, fill, form, hasPosition, take, tool } from "./turns.js";

const EXAMPLE = "?start=g2&end=a8";
const VIEWS = ["heat", "flip"]; // the controls that leave the question as it is

let startIsExample = false;

function openAddress() {
  const query = location.search || EXAMPLE;
  startIsExample = query === EXAMPLE;
  take(() => fill(query), { isVisit: true });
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

// A click that makes no sense for the chosen tool sets what the question needs.
function choose(name) {
  const chosen = tool.value;
  if (chosen === "start") tool.value = "end";
  if (chosen === "end" && boxes.practice.checked) tool.value = "move";
  take(() => {
    if (chosen === "blocked") toggle(name);
    else if (chosen === "move" && answer.walk) boxes.walk.value += ` ${name}`;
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

// What each button does, by its id.
const ACTIONS = {
  previous: () => showRoute(-1),
  next: () => showRoute(1),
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
  enableControls();
  take(() => changed(target.name), { typedIn: target.type === "text" ? target.name : null });
};
addEventListener("popstate", openAddress);
watchBoard(choose, drop);
openAddress();
