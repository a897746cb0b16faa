import { html } from "../../lib/preact.js";
import { Notebook } from "./Notebook.js";
import { Project } from "./Project.js";
import { ProjectList } from "./ProjectList.js";

export function Projects({ parts: [id] }) {
  return html`<${Notebook} tab="Projects">${id ? html`<${Project} key=${id} id=${id} />` : html`<${ProjectList} />`}<//>`;
}
