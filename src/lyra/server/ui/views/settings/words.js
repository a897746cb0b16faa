export const BUILT_IN = "EMBEDDED";
export const LOCKED = "Set by the environment or --env-file, so it cannot be changed here.";

// Every role in a turn is shown this: one function assembles all of their prompts.
const TALK =
  "your message and its images, the chat so far, the memories and documents she recalls, your profile, her thoughts about you, and news of your reminders and projects";

/** Each role: its name, what it is for, and the text that its model is shown. */
export const ROLES = {
  SPEAK_LLM: { name: "Replies", does: "Says every reply, in her voice.", sees: `${TALK}, with her draft if there is one` },
  ACT_LLM: { name: "Understanding requests", does: "Reads what you ask for or tell, for reminders, facts, notes and projects.", sees: "messages of yours that ask for or tell something, the talk just before them, and related reminders, facts, notes and projects", optional: true },
  CORTEX_LLM: { name: "Working things out", does: "Drafts harder answers, and uses your notes and ledgers.", sees: `${TALK}, with what it looks up in memory, notes, ledgers, projects, reminders and calendars` },
  MONOLOGUE_LLM: { name: "Reflecting", does: "Thinks privately before a deep answer.", sees: TALK },
  EXECUTIVE_LLM: { name: "Planning", does: "Lays out the steps of a deep answer.", sees: TALK },
  REFINE_LLM: { name: "Checking", does: "Checks a deep answer against what you said.", sees: `${TALK}, with her draft and what was looked up for it` },
  NEOMEM_LLM: { name: "Finding facts", does: "Reads imports, and what apps send, for things to remember.", sees: "imported messages if you ask for that, text that apps send to be remembered, and related facts", optional: true },
  INTAKE_LLM: { name: "Summaries", does: "Sums up long chats, and your days while she is idle.", sees: "long chats, recent talk and facts about you", optional: true },
  UI_LLM: { name: "Titles for other apps", does: "Names chats in apps such as Open WebUI.", sees: "the chat that the app sends" },
  RELAY_LLM: { name: "Plain chat for other apps", does: "Answers as lyra-plain, with no memory or persona.", sees: "only what the app sends" },
};

export const backendName = (name) => ({ [BUILT_IN]: "Built-in model", NONE: "No model" })[name] ?? name;

export const chainWords = (chain) => chain.map(backendName).join(", then ") || "No model";

export const formatSeconds = (seconds) => (seconds < 0.1 ? "under 0.1 s" : `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`);
