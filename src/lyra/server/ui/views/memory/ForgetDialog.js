import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { Switch } from "../../components/Switch.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { sessions } from "../chat/sessions.js";
import { ForgetPreview } from "./ForgetPreview.js";
import { deleteFact, forget } from "./requests.js";

// The field looks like a search, where Enter is a habit, and what would follow cannot be undone.
const ignoreEnter = (event) => event.key === "Enter" && event.preventDefault();

/** Forgets the fact or message `id`, or else whatever holds some words. */
export function ForgetDialog({ id, kind, onForgotten, onClose }) {
  const [words, setWords] = useState("");
  const [factOnly, setFactOnly] = useState(false);
  const text = useSettled(words.trim(), 400);
  const what = id ? { ids: [id] } : { text };
  const { data, error, reload } = useLoad(async () => (id || text ? { text, ...(await forget(what)) } : null), [text]);

  // Only a preview of exactly these words may be confirmed.
  const preview = !error && data?.text === words.trim() ? data : null;
  const going = preview?.items.filter((item) => !factOnly || (item.kind === "fact" && item.id === id));
  const confirm = async () => {
    const { note } = factOnly ? await deleteFact(id).then(() => preview) : await forget(what, true);
    sessions.refresh(); // a title may have held the words
    onForgotten(`Forgotten. ${note}`);
  };

  return html`
    <${Dialog} title=${id ? `Forget this ${kind}?` : "Forget something"} action="Forget for good" danger wide disabled=${!going?.length} onSubmit=${confirm} onClose=${onClose}>
      ${!id &&
      html`<${Field} label="Words to forget" hint="Everything that holds all of these words goes. Their meaning is not searched, so name the word that matters.">
        <input dir="auto" maxlength="1000" autocomplete="off" onKeyDown=${ignoreEnter} value=${words} onInput=${(event) => setWords(event.target.value)} />
      <//>`}
      ${error && html`<${Problem} onRetry=${reload}>${error}<//>`}
      ${going ? html`<${ForgetPreview} items=${going} note=${preview.note} />` : !error && (id || words.trim()) && html`<p class="hint" role="status">Looking…</p>`}
      ${kind === "fact" &&
      preview?.counts.message &&
      html`<${Switch} label="Keep the messages" hint="They stay in their chats, and she does not bring them up." checked=${factOnly} onChange=${setFactOnly} />`}
    <//>
  `;
}
