import { Dialog } from "../../components/Dialog.js";
import { Field } from "../../components/Field.js";
import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { useLoad } from "../../lib/load.js";
import { html, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { PersonRow } from "./PersonRow.js";
import { addPerson, listPeople, makeToken } from "./requests.js";
import { SecretDialog } from "./SecretDialog.js";

export function People() {
  const loaded = useLoad(listPeople);
  const [step, setStep] = useState(null);
  const [secret, setSecret] = useState(null);
  const close = (which) => () => setStep((step) => (step === which ? null : step));
  const show = (shown) => {
    setStep(null);
    setSecret(shown);
  };
  const handOver = (name, token) => show({ title: `Token for ${name}`, token, hint: "Pass it on privately: they log in with it." });

  const logInFirst = async () => {
    const token = await makeToken({ label: "My login" });
    await visitor.logIn(token);
    await visitor.check();
    show({ title: "Your own token", token, hint: "This browser is logged in with it. Put it in your password manager.", next: "name" });
  };
  const add = async (form) => {
    const name = form.get("name").trim();
    handOver(name, await addPerson(name));
    loaded.reload();
  };
  const secretSeen = () => {
    setStep(secret.next);
    setSecret(null);
  };

  return html`
    <${Section} title="People" hint="Each has a memory of their own, and uses the models that you set up." actions=${html`<button class="small" onClick=${() => setStep(visitor.logged_in ? "name" : "login")}>Add a person</button>`}>
      <${Loaded} from=${loaded}>
        ${(people) =>
          people.length > 1
            ? html`<ul class="list">${people.filter(({ owner }) => !owner).map(({ name }) => html`<${PersonRow} key=${name} name=${name} onToken=${handOver} onRemoved=${loaded.reload} />`)}</ul>`
            : html`<p class="notice">Only you so far. Add someone to share this Lyra.</p>`}
      <//>
      ${step === "login" &&
      html`
        <${Dialog} title="First, a token for you" action="Make my token" onSubmit=${logInFirst} onClose=${close("login")}>
          <p>With a second person, everyone needs a token: you too, and each program that talks to her.</p>
        <//>
      `}
      ${step === "name" &&
      html`
        <${Dialog} title="Add a person" action="Add" onSubmit=${add} onClose=${close("name")}>
          <${Field} label="Name" hint="One word, such as a first name."><input name="name" dir="auto" required maxlength="64" autocomplete="off" /><//>
        <//>
      `}
      ${secret && html`<${SecretDialog} ...${secret} onClose=${secretSeen} />`}
    <//>
  `;
}
