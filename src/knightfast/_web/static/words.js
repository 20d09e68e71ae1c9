// Writes an answer's words into the page, always as text.

const byId = (id) => document.getElementById(id);

// A screen reader repeats whatever is written, changed or not.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showWords(answer) {
  for (const id of ["headline", "detail", "objection", "targets", "colours", "place"]) {
    setText(id, answer[id]);
  }
  for (const box of ["start", "end", "blocked", "fen"]) {
    setText(`${box}-error`, answer.errors[box] ?? "");
    byId(box).setAttribute("aria-invalid", box in answer.errors);
  }
  byId("stepper").hidden = answer.count === 0;
  byId("previous").hidden = byId("next").hidden = answer.count < 2;
  byId("attempt").hidden = !answer.walk;
}
