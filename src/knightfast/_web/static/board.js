// The server's picture, and a clear button over each square for the pointer and the keyboard.

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SLACK = 6; // pixels that a click may wander

const picture = document.getElementById("picture");
const grid = document.getElementById("squares");
const buttons = Array.from({ length: 64 }, () => document.createElement("button"));

export function showBoard({ svg, margin, squares, movable }) {
  picture.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  document.getElementById("save").href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  grid.style.inset = `${100 * margin}%`;
  squares.forEach(({ name, description }, index) => {
    buttons[index].dataset.square = name;
    buttons[index].ariaLabel = description;
    buttons[index].classList.toggle("movable", movable.includes(name));
  });
  // Added once they have names, and never again, which would lose the focus.
  if (!grid.hasChildNodes()) grid.append(...buttons);
}

// Calls choose(square) for a click, and drop(from, to) for a drag by mouse, pen or finger.
export function watchBoard(choose, drop) {
  let wasDragged = false;
  for (const button of buttons) {
    button.type = "button";
    button.onfocus = () => makeTabStop(button);
    button.onkeydown = moveFocus;
    // A mouse ends its drag with a click. A key's click has no `detail`.
    button.onclick = ({ detail }) => {
      if (!wasDragged || !detail) choose(button.dataset.square);
      if (detail) button.blur(); // which leaves the arrow keys to a game's moves
    };
    button.onpointerdown = (press) => {
      wasDragged = false;
      if (!press.isPrimary || press.button !== 0 || !button.matches(".movable")) return;
      const knight = figureOn(button);
      button.setPointerCapture(press.pointerId);
      button.onpointermove = (event) => {
        wasDragged ||= Math.hypot(event.x - press.x, event.y - press.y) > SLACK;
        if (wasDragged) carry(knight, press, event);
      };
      button.onpointerup = button.onpointercancel = (event) => {
        const to = grid.querySelector(".under");
        to?.classList.remove("under");
        knight.removeAttribute("style");
        button.onpointermove = button.onpointerup = button.onpointercancel = null;
        if (event.type !== "pointerup" || !to || to === button) return;
        drop(button.dataset.square, to.dataset.square);
      };
    };
  }
  makeTabStop(buttons[0]);
}

// The whole board is one stop for the Tab key.
function makeTabStop(chosen) {
  for (const button of buttons) button.tabIndex = button === chosen ? 0 : -1;
}

function moveFocus(event) {
  if (!(event.key in KEYS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const onBoard = (line) => Math.min(7, Math.max(0, line));
  const index = buttons.indexOf(event.target);
  const [across, down] = KEYS[event.key];
  buttons[onBoard((index % 8) + across) + 8 * onBoard((index >> 3) + down)].focus();
}

function figureOn(button) {
  const square = button.getBoundingClientRect();
  const centre = { x: square.x + square.width / 2, y: square.y + square.height / 2 };
  return [...picture.querySelectorAll("g")].find((figure) => {
    const { x, y, width, height } = figure.getBoundingClientRect();
    return Math.hypot(x + width / 2 - centre.x, y + height / 2 - centre.y) < square.width / 2;
  });
}

// Shows the figure under the pointer, and rings the square that it is over.
function carry(figure, from, { x, y }) {
  const scale = figure.parentNode.getScreenCTM()?.a ?? 1;
  figure.parentNode.append(figure); // last is on top
  figure.style.translate = `${(x - from.x) / scale}px ${(y - from.y) / scale}px`;
  const under = document.elementFromPoint(x, y);
  for (const button of buttons) button.classList.toggle("under", button === under);
}
