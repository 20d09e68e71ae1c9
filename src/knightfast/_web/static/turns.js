// Keeps the form, the answer and the address in step, by making one change at a time.

import { addEntry, replaceEntry } from "./address.js";
import { boxes, enableControls, toQuery } from "./form.js";
import { BLANK, fetchAnswer } from "./server.js";

export class Turns {
  answer = BLANK;
  #show;
  #asked = null; // the query that `answer` belongs to, or null after a failure
  #queue = Promise.resolve();
  #visits = 0;

  constructor(show) {
    this.#show = show;
  }

  // A change by the user, who may be typing in a box.
  take(change, typedIn = null) {
    this.#enqueue(change, (query) => addEntry(query, typedIn, this.answer.complete));
  }

  // A change that follows the address, as after Back.
  visit(change) {
    this.#visits += 1;
    this.#enqueue(change, replaceEntry);
  }

  // A change waits until those before it are answered, since a click builds on the last answer.
  #enqueue(change, record) {
    const visit = this.#visits;
    const turn = async () => {
      change();
      await this.#ask();
      // An answer that comes after Back or Forward must not write over where they led.
      if (this.#asked !== null && visit === this.#visits) record(this.#asked);
    };
    this.#queue = this.#queue.then(turn).catch(reportError);
  }

  async #ask() {
    enableControls();
    const query = toQuery();
    if (query.toString() === this.#asked) return;
    this.answer = await fetchAnswer(query);
    this.#show(this.answer);
    this.#asked = null;
    if (!this.answer.board) return;
    // A move that was refused is forgotten.
    boxes.walk.value = this.answer.walk?.join(" ") ?? "";
    if (boxes.walk.value) query.set("walk", boxes.walk.value);
    else query.delete("walk");
    this.#asked = query.toString();
  }
}
