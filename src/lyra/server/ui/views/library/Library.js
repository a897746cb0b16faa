import { Empty } from "../../components/Empty.js";
import { Paged, usePages } from "../../components/Paged.js";
import { Search } from "../../components/Search.js";
import { Section } from "../../components/Section.js";
import { useSettled } from "../../lib/load.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { useStore } from "../../lib/store.js";
import { visitor } from "../../lib/visitor.js";
import { Page } from "../../shell/Page.js";
import { sessions } from "../chat/sessions.js";
import { DropZone } from "./DropZone.js";
import { ImportRow } from "./ImportRow.js";
import { listImports } from "./requests.js";
import { Results } from "./Results.js";
import { Review } from "./Review.js";
import { UploadRow } from "./UploadRow.js";
import { uploads } from "./uploads.js";

const POLL_MS = 700;

export function Library({ query: address }) {
  useStore(uploads);
  const [words, setWords] = useState(address.q ?? "");
  const query = useSettled(words.trim(), 300);
  const imports = usePages(listImports, "imports", [uploads.arrived]);
  const items = imports.data?.items ?? [];

  useEffect(() => {
    if (imports.error || !items.some(({ state }) => state === "running")) return;
    const timer = setTimeout(imports.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [imports.data, imports.error]);

  const contents = items.map(({ id, state }) => id + state).join();
  // Chats come and go with their import.
  useEffect(() => void (imports.data && sessions.refresh()), [contents]);

  const empty = html`
    <${Empty} icon="library" title="Nothing here yet">Add your ChatGPT or Claude export, or any document, and she can quote it when you ask.<//>
  `;
  return html`
    <${Page} title="Library">
      ${items.length > 0 && html`<${Search} label="Search the library" value=${words} onInput=${setWords} />`}
      ${query && items.length > 0 && html`<${Results} query=${query} contents=${contents} />`}
      ${!visitor.read_only && html`<${DropZone} />`}
      <${Section} title="Imports">
        <ul class="list">${uploads.items.map((item) => html`<${UploadRow} key=${item.key} item=${item} />`)}</ul>
        <${Paged} from=${imports} empty=${!uploads.items.length && empty}>
          ${(record) => html`<${ImportRow} key=${record.id} record=${record} onRemoved=${imports.reload} />`}
        <//>
      <//>
      ${items.some(({ review }) => review) && html`<${Review} contents=${contents} />`}
    <//>
  `;
}
