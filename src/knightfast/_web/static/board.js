// The server's picture, and a clear button over each square for the pointer and the keyboard.

import { enableDragging } from "./drag.js";

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const onBoard = (line) => Math.min(7, Math.max(0, line));

export class Board {
  #picture;
  #grid;
  #buttons;

  constructor(picture, grid, { choose, drop }) {
    this.#picture = picture;
    this.#grid = grid;
    this.#buttons = Array.from({ length: 64 }, (_, index) => {
      const button = document.createElement("button");
      button.type = "button";
      button.tabIndex = index === 0 ? 0 : -1;
      button.addEventListener("click", () => choose(button.dataset.square));
      button.addEventListener("focus", () => this.#makeTabStop(button));
      button.addEventListener("keydown", (event) => this.#moveFocus(event, index));
      return button;
    });
    enableDragging(picture, grid, (from, to) => drop(from.dataset.square, to.dataset.square));
  }

  show({ svg, margin, squares, movable }) {
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
    this.#picture.replaceChildren(picture.documentElement);
    this.#grid.style.inset = `${100 * margin}%`;
    squares.forEach(({ name, description }, index) => {
      this.#buttons[index].dataset.square = name;
      this.#buttons[index].setAttribute("aria-label", description);
      this.#buttons[index].classList.toggle("movable", movable.includes(name));
    });
    // Added once they have names, and never again, which would lose the focus.
    if (!this.#grid.hasChildNodes()) this.#grid.append(...this.#buttons);
  }

  // The whole board is one stop for the Tab key.
  #makeTabStop(chosen) {
    for (const button of this.#buttons) button.tabIndex = button === chosen ? 0 : -1;
  }

  #moveFocus(event, index) {
    if (!(event.key in KEYS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, down] = KEYS[event.key];
    this.#buttons[onBoard((index % 8) + across) + 8 * onBoard((index >> 3) + down)].focus();
  }
}
