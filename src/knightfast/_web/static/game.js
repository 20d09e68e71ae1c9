// A game's moves. Each is a button for the position in which it was played.

const list = document.getElementById("moves");
let listed = null;

export function showGame({ moves, ply }) {
  // Buttons are made again only for other moves or marks, since that loses the focus.
  if (listed !== JSON.stringify(moves)) list.replaceChildren(...moves.map(buttonFor));
  listed = JSON.stringify(moves);
  const current = list.children[ply] ?? list.lastChild;
  const hadFocus = list.contains(document.activeElement);
  for (const button of list.children) {
    button.ariaCurrent = button === list.children[ply];
    button.tabIndex = button === current ? 0 : -1;
  }
  if (hadFocus) current.focus({ preventScroll: true });
  list.scrollTop = current?.offsetTop - list.clientHeight / 2;
}

function buttonFor({ label, mark, chance }, ply) {
  const button = document.createElement("button");
  button.textContent = { played: `${label} ✓`, missed: `${label} ✗ ${chance}` }[mark] ?? label;
  button.ariaLabel = mark ? `${label}, ${mark} ${chance}` : label;
  return Object.assign(button, { type: "button", value: ply, className: mark });
}
