import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Switch } from "../../components/Switch.js";
import { html } from "../../lib/preact.js";
import { Choice } from "./Choice.js";
import { useForm } from "./hooks.js";
import { STATUSES } from "./StatusTag.js";
import { changed, commaList } from "./values.js";

/** Starts a project, or changes `project`. */
export function ProjectForm({ project, onSave, onClose }) {
  const was = { name: project?.name ?? "", aliases: project?.aliases.join(", ") ?? "", status: project?.status, local_only: project?.local_only ?? false };
  const { values, set, bind } = useForm(was);
  const save = () => {
    const { aliases, ...rest } = changed(was, values);
    return onSave({ ...rest, aliases: aliases == null ? undefined : commaList(aliases) });
  };
  return html`
    <${Dialog} title=${project ? "Edit project" : "New project"} action=${project ? "Save" : "Start"} onSubmit=${save} onClose=${onClose}>
      <${Field} label="Name"><input dir="auto" required ...${bind("name")} /><//>
      <${Field} label="Also called" hint="Other names you use for it, with commas between them."><input dir="auto" ...${bind("aliases")} /><//>
      ${project && html`<${Choice} label="Status" options=${Object.entries(STATUSES)} value=${values.status} onPick=${set("status")} />`}
      <${Switch} label="Local only" hint="Nothing about it goes to a cloud model. What is said meanwhile stays local, even if you turn this off." checked=${values.local_only} onChange=${set("local_only")} />
    <//>
  `;
}
