import { Empty } from "../../components/Empty.js";
import { Icon } from "../../components/Icon.js";
import { Loaded } from "../../components/Loaded.js";
import { LocalTag } from "../../components/LocalTag.js";
import { Search } from "../../components/Search.js";
import { counted, formatDay } from "../../lib/format.js";
import { get, post } from "../../lib/http.js";
import { useLoad, useSettled } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { link, route } from "../../lib/route.js";
import { useDialog } from "./hooks.js";
import { Pager, usePage } from "./Pager.js";
import { ProjectForm } from "./ProjectForm.js";
import { StatusTag } from "./StatusTag.js";

export function ProjectList() {
  const [words, setWords] = useState("");
  const q = useSettled(words.trim());
  const [page, setPage] = usePage(q);
  const found = useLoad(() => get("/api/ui/notebook/projects", { q, page }), [q, page]);
  const [dialog, open] = useDialog();
  const onSave = async (values) => route.go(link(["projects", (await post("/api/projects", values)).id]));

  const card = (project) => html`
    <a class="card notebook-card" key=${project.id} href=${link(["projects", project.id])}>
      <h2 dir="auto">${project.name}</h2>
      <p dir="auto">${project.next ? `Next: ${project.next}` : "No open tasks."}</p>
      <div class="row hint">
        ${project.status !== "active" && html`<${StatusTag} status=${project.status} />`}
        ${project.local_only && html`<${LocalTag} />`}
        ${project.open > 0 && html`<span>${counted(project.open, "task")}</span>`}
        <time>${formatDay(project.active_at)}</time>
      </div>
    </a>
  `;
  return html`
    <div class="stack">
      <div class="row">
        <div class="grow"><${Search} label="Search projects" value=${words} onInput=${setWords} /></div>
        <button data-writes class="primary" onClick=${() => open(ProjectForm, { onSave })}><${Icon} name="plus" />New project</button>
      </div>
      <${Loaded} from=${found}>
        ${({ projects, paging }) => {
          if (projects.length) return html`<div class="columns">${projects.map(card)}</div><${Pager} paging=${paging} onPage=${setPage} />`;
          if (q) return html`<${Empty} icon="search" title="No project matches">Try fewer words.<//>`;
          return html`<${Empty} icon="notebook" title="No projects yet">A project keeps decisions, tasks and where you left off. Start one here, or tell Lyra “start a project called greenhouse”.<//>`;
        }}
      <//>
      ${dialog}
    </div>
  `;
}
