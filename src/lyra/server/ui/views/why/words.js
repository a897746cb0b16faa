// The terms of a trace, in plain words.

export const PATHS = { fast: "Answered at once", considered: "Drafted first", deep: "Thought it through" };
export const INTENTS = { console: "To comfort you", push_back: "To slow you down", act: "To get it done", teach: "To advise", riff: "To chat" };
export const MANNERS = { warm: "Warm", coach: "Coaching", dry: "Dry", tender: "Tender", hype: "Excited" };

export const MOMENTS = {
  casual: "Everyday talk",
  strategic: "Plans and advice",
  emotional: "Feelings",
  existential: "Big questions",
  meta: "Talk about her",
  hurting: "When you are hurting",
  tilted: "When you are heated",
  distress: "In a crisis",
};

const PARTS = {
  perceive: "Read your message",
  act: "Acted on it",
  recall: "Searched her memory",
  sense: "Checked her mood",
  route: "Chose a route",
  reflect: "Reflected",
  plan: "Planned",
  draft: "Drafted",
  refine: "Checked the draft",
  compose: "Built the prompt",
  speak: "Spoke",
  verify: "Checked what she claimed",
};

// Signals that are left out read well enough by their own names.
const SIGNALS = {
  keywords: "Shares rare words",
  coverage: "Covers your words",
  phrase: "Has the same phrase",
  meaning: "Close in meaning",
  meaning_in_context: "Close in meaning, in context",
  like_the_best: "Like the best matches",
  words_with_previous: "Matches with what came before",
  words_with_next: "Matches with what came after",
  words_in_session: "Its chat has your words",
  previous: "Follows a match",
  two_before: "Soon after a match",
  following: "Leads to a match",
  two_after: "Shortly before a match",
  session: "Its chat matches",
  opens_a_session: "Opens a chat",
  echo: "Repeats something earlier",
  recent: "Age",
  substance: "Length",
  replaces_an_outdated_hit: "Replaces something outdated",
};

const spelt = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

export const partName = (part) => PARTS[part] ?? spelt(part);
export const signalName = (signal) => SIGNALS[signal] ?? spelt(signal);
export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
