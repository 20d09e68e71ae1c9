// The form's controls, to and from the query of an address.

export const form = document.getElementById("question");
export const boxes = form.elements;
export const tool = document.getElementById("tool-form").elements.tool;

const moveTool = document.getElementById("move-tool");
const controls = [...boxes].filter((control) => control.name);

export const hasPosition = () => boxes.fen.value.trim() !== "";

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
export function toQuery() {
  const pairs = controls
    .filter((control) => !control.matches(":disabled"))
    .filter((control) => control.type !== "checkbox" || control.checked !== control.defaultChecked)
    .map((control) => [control.name, control.value.trim()]);
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

// A position brings its own obstacles and rules, and a heat map would give a practice away.
export function enableControls() {
  const practising = boxes.practice.checked;
  boxes.rules.disabled = !hasPosition();
  boxes.blocked.disabled = form.querySelector("[value=blocked]").disabled = hasPosition();
  boxes.heat.disabled = practising;
  if (practising && moveTool.hidden) tool.value = "move";
  moveTool.hidden = !practising;
  if (tool.value === "blocked" && hasPosition()) tool.value = "end";
  if (tool.value === "move" && !practising) tool.value = "end";
}
