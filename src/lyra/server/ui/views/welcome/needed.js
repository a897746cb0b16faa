import { get } from "../../lib/http.js";

/** Whether to open the welcome in place of an empty chat. In doubt, no: the chat says what is wrong. */
export async function needsWelcome() {
  return get("/api/ui/welcome").then(({ needed }) => needed, () => false);
}
