import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Switch } from "../../components/Switch.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { listProjects, makeToken } from "./requests.js";

export function TokenDialog({ onMade, onClose }) {
  const projects = useLoad(listProjects).data ?? [];
  const make = async (form) => onMade(await makeToken({ label: form.get("label"), read_only: form.has("read_only"), project: form.get("project") || null }));

  return html`
    <${Dialog} title="Make a token" action="Make" onSubmit=${make} onClose=${onClose}>
      <${Field} label="What it is for"><input name="label" dir="auto" required maxlength="100" autocomplete="off" placeholder="Open WebUI" /><//>
      <${Switch} name="read_only" label="Read-only" hint="It can look and search, but not chat or change anything." />
      ${projects.length > 0 &&
      html`
        <${Field} label="What it reaches" hint="A project's token is for programs, and cannot open this page.">
          <select name="project">
            <option value="">Everything of yours</option>
            ${projects.map(({ id, name }) => html`<option value=${id}>Only ${name}</option>`)}
          </select>
        <//>
      `}
    <//>
  `;
}
