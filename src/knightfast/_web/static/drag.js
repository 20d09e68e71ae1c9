// Carries a knight from one of the board's buttons to another, by mouse, pen or finger.

const SLACK = 6; // pixels that a click may wander

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function elementAt(elements, { x, y }) {
  return [...elements].find((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= x && x < right && top <= y && y < bottom;
  });
}

// Shows a piece of the picture under the pointer, and rings the square that it is over.
class Carried {
  #squares;
  #from;
  #figure;

  constructor(picture, squares, from) {
    this.#squares = [...squares];
    this.#from = from;
    this.#figure = elementAt(picture.querySelectorAll("g"), centreOf(from));
    this.#figure.parentNode.append(this.#figure); // last is on top
    from.classList.add("held");
  }

  moveTo(point) {
    const home = centreOf(this.#from);
    const scale = this.#figure.parentNode.getScreenCTM()?.a ?? 1;
    this.#figure.style.translate = `${(point.x - home.x) / scale}px ${
      (point.y - home.y) / scale
    }px`;
    const under = elementAt(this.#squares, point);
    for (const square of this.#squares) square.classList.toggle("under", square === under);
  }

  putBack() {
    this.#figure.removeAttribute("style");
    for (const square of this.#squares) square.classList.remove("under", "held");
  }
}

export function enableDragging(picture, grid, drop) {
  let press = null;
  let carried = null;
  let wasDragged = false;

  grid.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    wasDragged = false;
    if (!event.target.matches(".movable")) return;
    press = event;
    event.target.setPointerCapture(event.pointerId);
  });

  grid.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    wasDragged ||= Math.hypot(event.x - press.x, event.y - press.y) > SLACK;
    if (!wasDragged) return;
    carried ??= new Carried(picture, grid.children, press.target);
    carried.moveTo(event);
  });

  function release(event) {
    if (event.pointerId !== press?.pointerId) return;
    const to = carried && event.type === "pointerup" && elementAt(grid.children, event);
    if (to && to !== press.target) drop(press.target, to);
    carried?.putBack();
    press = carried = null;
  }
  grid.addEventListener("pointerup", release);
  grid.addEventListener("pointercancel", release);

  // A mouse ends its drag with a click. A key's click has no `detail`.
  const swallow = (event) => wasDragged && event.detail > 0 && event.stopPropagation();
  grid.addEventListener("click", swallow, { capture: true });
}
