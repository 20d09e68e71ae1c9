// The browser's history: an entry for each question, and none for the keystrokes on the way to it.

export const EXAMPLE = "start=g2&end=a8";

let draft = null; // the box whose half-typed text is in the present entry

// A bare address means the example, so an empty question says that it is empty.
const addressOf = (query) => `?${query || "start="}`;

export const currentQuery = () => location.search.slice(1) || EXAMPLE;

export function replaceEntry(query) {
  history.replaceState(null, "", addressOf(query));
  draft = null;
}

export function addEntry(query, typedIn, isComplete) {
  if (addressOf(query) === location.search) return;
  if (typedIn && typedIn === draft) replaceEntry(query);
  else history.pushState(null, "", addressOf(query));
  draft = isComplete ? null : typedIn;
}
