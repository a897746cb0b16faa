import { Confirm } from "../../components/Confirm.js";
import { IconButton } from "../../components/IconButton.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { formatDay } from "../../lib/format.js";
import { get, patch, path, remove } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { Decisions } from "./Decisions.js";
import { Heading } from "./Heading.js";
import { useChanges, useDialog } from "./hooks.js";
import { LastChange } from "./LastChange.js";
import { Linked } from "./Linked.js";
import { ProjectForm } from "./ProjectForm.js";
import { Said } from "./Said.js";
import { StatusTag } from "./StatusTag.js";
import { Tasks } from "./Tasks.js";

export function Project({ id }) {
  const found = useLoad(() => get(path`/api/ui/notebook/projects/${id}`));
  const changes = useChanges(found.reload);
  const [dialog, open] = useDialog();

  const show = (project) => {
    const address = path`/api/projects/${project.id}`;
    const shared = { project, address, changes, open };
    const said = project.last_said;
    const edit = () => open(ProjectForm, { project, onSave: (values) => changes.apply(patch(address, values)) });
    const discard = () => open(Confirm, {
      title: "Delete this project?",
      text: `“${project.name}” goes for good, with its decisions and tasks. Its chats, notes and reminders stay.`,
      onSubmit: () => remove(address).then(() => route.replace(link(["projects"]))),
    });
    const actions = html`<button data-writes onClick=${edit}>Edit</button><${IconButton} data-writes icon="delete" label="Delete project" onClick=${discard} />`;
    return html`
      <${Heading} title=${project.name} localOnly=${project.local_only} actions=${actions}>
        <${StatusTag} status=${project.status} />
        <span>Last activity ${formatDay(project.active_at)}</span>
        ${project.aliases.length > 0 && html`<span dir="auto">Also called ${project.aliases.join(", ")}</span>`}
      <//>
      <${Section} title="Where you were" hint=${!said && "Mention this project in a chat, and the last thing you said about it shows here."}>
        ${said && html`<${Said} text=${said.text} at=${said.at} place=${project.places[said.message_id]} />`}
      <//>
      <${Tasks} ...${shared} />
      <${Decisions} ...${shared} />
      <${Linked} ...${shared} />
    `;
  };
  return html`<${Loaded} from=${found}>${show}<//><${LastChange} of=${changes} />${dialog}`;
}
