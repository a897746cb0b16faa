import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { Switch } from "../../components/Switch.js";
import { base64Of } from "../../lib/base64.js";
import { get, post } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { CalendarRow } from "./CalendarRow.js";

const MAX_MB = 20;

export function Calendars() {
  const loaded = useLoad(() => get("/api/calendars"));
  const [adding, setAdding] = useState(false);
  const add = async (form) => {
    const [url, file] = [form.get("url").trim(), form.get("file")];
    if (!url === !file.name) throw new Error("Give either an address or a file.");
    if (file.size > MAX_MB * 1e6) throw new Error(`The calendar is over ${MAX_MB} MB.`);
    const source = url ? { url } : { ics_base64: await base64Of(file) };
    const name = form.get("name").trim() || file.name.replace(/\.ics$/i, "") || null;
    await post("/api/calendars", { ...source, name, local_only: form.has("local") });
    await loaded.reload();
  };

  return html`
    <${Section} title="Your calendars" hint="Their events show in Today, and Lyra points out clashes. She only reads them." actions=${html`<button class="small" onClick=${() => setAdding(true)}>Add a calendar</button>`}>
      <${Loaded} from=${loaded}>
        ${({ calendars }) =>
          calendars.length
            ? html`<ul class="list">${calendars.map((calendar) => html`<${CalendarRow} key=${calendar.id} calendar=${calendar} onChange=${loaded.reload} />`)}</ul>`
            : html`<p class="notice">None yet. Add your calendar's iCal address, or an .ics file.</p>`}
      <//>
      ${adding &&
      html`
        <${Dialog} title="Add a calendar" action="Add" onSubmit=${add} onClose=${() => setAdding(false)}>
          <${Field} label="Address" hint="Lyra keeps it up to date, and shows only its host again.">
            <input name="url" inputmode="url" maxlength="2000" autocomplete="off" placeholder="https://example.com/calendar.ics" />
          <//>
          <${Field} label="Or a file"><input name="file" type="file" accept=".ics,text/calendar" /><//>
          <${Field} label="Name (optional)"><input name="name" maxlength="200" autocomplete="off" /><//>
          <${Switch} name="local" label="Local only" hint="Its events are never sent to a cloud model." />
        <//>
      `}
    <//>
  `;
}
