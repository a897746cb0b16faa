import { Icon } from "../../components/Icon.js";
import { Problem } from "../../components/Problem.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { html, useEffect, useRef, useState } from "../../lib/preact.js";
import { CloudQuestion } from "./CloudQuestion.js";
import { getClouds } from "./requests.js";
import { uploads } from "./uploads.js";

export function DropZone() {
  const picker = useRef();
  const [localOnly, setLocalOnly] = useState(false);
  const [over, setOver] = useState(false);
  const [question, setQuestion] = useState(null);
  const [run, , error] = useAction();

  const take = useRef();
  take.current = ([...files]) =>
    run(async () => {
      if (localOnly) return uploads.add(files, { local_only: true });
      const clouds = await getClouds();
      if (clouds.length && files.length) setQuestion({ files, clouds });
      else uploads.add(files, {});
    });

  // The whole window takes a drop: beside the box, the browser would leave Lyra for the file.
  useEffect(() => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") take.current(event.dataTransfer.files);
    };
    const types = ["dragover", "dragleave", "drop"];
    for (const type of types) addEventListener(type, listener);
    return () => types.forEach((type) => removeEventListener(type, listener));
  }, []);

  const chosen = ({ target }) => {
    take.current(target.files);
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
