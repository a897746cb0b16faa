import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { useDrop } from "../../lib/drop.js";
import { html, useRef, useState } from "../../lib/preact.js";
import { CloudQuestion } from "./CloudQuestion.js";
import { getClouds } from "./requests.js";
import { uploads } from "./uploads.js";

export function DropZone() {
  const picker = useRef();
  const [localOnly, setLocalOnly] = useState(false);
  const [question, setQuestion] = useState(null);
  const [run, , error] = useAction();

  const take = ([...files]) =>
    run(async () => {
      if (localOnly) return uploads.add(files, { local_only: true });
      const clouds = await getClouds();
      if (clouds.length && files.length) setQuestion({ files, clouds });
      else uploads.add(files, {});
    });
  const over = useDrop(take);

  const chosen = ({ target }) => {
    take(target.files);
    target.value = "";
  };
  return html`
    <div class="stack">
      <div class="library-drop ${over ? "over" : ""}">
        <${Icon} name="upload" />
        <div class="grow">
          <strong>Drop an export or a document here</strong>
          <p class="hint">Chats from ChatGPT, Claude, Open WebUI or SillyTavern; PDF, EPUB, Word, HTML, Markdown or text; or a zip of them.</p>
        </div>
        <button class="primary" onClick=${() => picker.current.click()}>Choose files</button>
        <input type="file" multiple hidden ref=${picker} onChange=${chosen} />
      </div>
      <${Switch} label="Local only" hint="What you add next is never shown to a cloud model." checked=${localOnly} onChange=${setLocalOnly} />
      ${error && html`<${Problem}>${error}<//>`}
      ${question && html`<${CloudQuestion} ...${question} onClose=${() => setQuestion(null)} />`}
    </div>
  `;
}
