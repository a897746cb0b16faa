import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Problem } from "../../components/Problem.js";
import { Section } from "../../components/Section.js";
import { Switch } from "../../components/Switch.js";
import { useAction } from "../../lib/action.js";
import { get, patch } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";

const ADDRESS = "/api/agenda/preferences";

export function QuietHours() {
  const loaded = useLoad(() => get(ADDRESS));
  const [edits, setEdits] = useState({});
  const [saved, setSaved] = useState(false);
  const [run, busy, error] = useAction();
  const edit = (name, value) => {
    setEdits((before) => ({ ...before, [name]: value }));
    setSaved(false);
  };
  const save = (event) => {
    event.preventDefault();
    run(() => patch(ADDRESS, edits).then(() => setSaved(true)));
  };

  const form = (stored) => {
    const chosen = { ...stored, ...edits };
    const hour = (name, label) => html`
      <${Field} label=${label}><input type="time" required value=${chosen[name].slice(0, 5)} onInput=${({ target }) => edit(name, target.value)} /><//>
    `;
    return html`
      <form class="card stack" onSubmit=${save}>
        <div class="quiet-fields">
          ${hour("quiet_from", "Quiet from")} ${hour("quiet_until", "Quiet until")}
          <${Field} label="Most nudges a day">
            <input type="number" required min="0" max="100" value=${chosen.daily_cap} onInput=${({ target }) => edit("daily_cap", target.value)} />
          <//>
        </div>
        <p class="hint">These hold back what you only mentioned. A reminder that you asked for always comes on time. For no quiet hours, give the same time twice.</p>
        <${Switch} label="Daily briefing" hint="What is due and overdue, on each day that has something." checked=${chosen.briefing_at != null} onChange=${(on) => edit("briefing_at", on ? "08:00" : null)} />
        ${chosen.briefing_at != null && html`<div class="quiet-fields">${hour("briefing_at", "Briefing at")}</div>`}
        <${Switch} label="Discreet notifications" hint="They say only “You have a reminder.”" checked=${chosen.discreet} onChange=${(on) => edit("discreet", on)} />
        ${error && html`<${Problem}>${error}<//>`}
        <div class="row"><button class="primary" disabled=${busy}>Save</button><span class="hint" role="status">${saved && "Saved"}</span></div>
      </form>
    `;
  };
  return html`<${Section} title="Quiet hours and briefing"><${Loaded} from=${loaded}>${form}<//><//>`;
}
