// What each address shows. A view is fetched when it is first opened.
import { ChatView } from "../views/chat/ChatView.js";

export const VIEWS = {
  chat: () => ChatView,
  today: async () => (await import("../views/today/Today.js")).Today,
  memory: async () => (await import("../views/memory/Memory.js")).Memory,
  projects: async () => (await import("../views/notebook/Projects.js")).Projects,
  notes: async () => (await import("../views/notebook/Notes.js")).Notes,
  ledgers: async () => (await import("../views/notebook/Ledgers.js")).Ledgers,
  library: async () => (await import("../views/library/Library.js")).Library,
  lyra: async () => (await import("../views/lyra/Self.js")).Self,
  settings: async () => (await import("../views/settings/Settings.js")).Settings,
  welcome: async () => (await import("../views/welcome/FirstRun.js")).FirstRun,
};
