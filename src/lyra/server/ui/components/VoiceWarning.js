import { get } from "../lib/http.js";
import { useLoad } from "../lib/load.js";
import { html } from "../lib/preact.js";

/** For a dialog that deletes something. It says nothing unless a trained voice has seen that. */
export function VoiceWarning({ about }) {
  const { data } = useLoad(() => get(`/api/ui/voice-warning/${about}`), [about]);
  return data ? html`<p class="hint amber" role="alert">${data.split("`").map((part, n) => (n % 2 ? html`<code>${part}</code>` : part))}</p>` : null;
}
