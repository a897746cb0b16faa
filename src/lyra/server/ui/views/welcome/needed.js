import { get } from "../../lib/http.js";
import { visitor } from "../../lib/visitor.js";

/** Whether to open the welcome in place of an empty chat. In doubt, no: the chat says what is wrong. */
export async function needsWelcome() {
  return !visitor.read_only && get("/api/ui/welcome").then(({ needed }) => needed, () => false);
}
