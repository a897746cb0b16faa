import { Dialog } from "../../components/Dialog.js";
import { IconButton } from "../../components/IconButton.js";
import { Problem } from "../../components/Problem.js";
import { html, useRef, useState } from "../../lib/preact.js";
import { chatLink, route } from "../../lib/route.js";
import { drawer } from "../../shell/drawer.js";
import { readChat, storeChat } from "./sessionFile.js";
import { sessions } from "./sessions.js";

export function LoadSession() {
  const picker = useRef();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(null);
  const [twin, setTwin] = useState(null);
  const [dropped, setDropped] = useState(0);

  const store = async (chat) => {
    const saved = await storeChat(chat);
    if (saved.taken) return setTwin(chat);
    await sessions.refresh();
    route.go(chatLink(saved.id));
    if (saved.dropped) setDropped(saved.dropped);
    else drawer.hide();
  };
  const onChange = async ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (!file) return;
    setBusy(true);
    await readChat(file).then(store).catch((failure) => setError(failure.message));
    setBusy(false);
  };

  return html`
    <${IconButton} data-writes icon=${busy ? "clock" : "upload"} label="Load a chat from a file" aria-busy=${String(busy)} onClick=${() => busy || picker.current.click()} />
    <input type="file" accept=".json,application/json" hidden ref=${picker} onChange=${onChange} />
    ${error && html`<${Dialog} title="Nothing was loaded" onClose=${() => setError(null)}><${Problem}>${error}<//><//>`}
    ${twin &&
    html`
      <${Dialog} title="This chat is here already" action="Load a copy" onSubmit=${() => store({ ...twin, id: null })} onClose=${() => setTwin(null)}>
        <p>The one that you have stays as it is. The file can be loaded beside it, as a copy.</p>
      <//>
    `}
    ${dropped > 0 &&
    html`
      <${Dialog} title="Chat loaded" onClose=${() => setDropped(0)}>
        <p>${dropped === 1 ? "One message was" : `${dropped} messages were`} left out, because you had asked Lyra to forget ${dropped === 1 ? "it" : "them"}.</p>
      <//>
    `}
  `;
}
