// Asks the server. A failure is an answer too, without a board.

export const BLANK = {
  headline: "No answer",
  detail: "",
  objection: "",
  targets: "",
  colours: "",
  place: "",
  route: 0,
  count: 0,
  walk: null, // the user's moves, in a practice
  knights: [],
  errors: {},
};

export async function fetchAnswer(query) {
  try {
    const response = await fetch(`answer?${query}`);
    return {
      ...BLANK,
      ...(response.ok ? await response.json() : { detail: await response.text() }),
    };
  } catch {
    return { ...BLANK, detail: "The server cannot be reached. Is knightfast serve still running?" };
  }
}
