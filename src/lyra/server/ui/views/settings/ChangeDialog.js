import { Dialog } from "../../components/Dialog.js";
import { Icon } from "../../components/Icon.js";
import { html, useState } from "../../lib/preact.js";
import { ROLES } from "./words.js";

/**
 * A dialog that asks once more if its change would send more text to a cloud.
 * The answer holds only while `values`, what is being saved, stay the same.
 */
export function ChangeDialog({ values, action, save, onSaved, children, ...rest }) {
  const [asked, setAsked] = useState(null);
  const about = JSON.stringify(values ?? null);
  const clouds = asked?.about === about && asked.clouds;

  const submit = async () => {
    const outcome = await save(Boolean(clouds));
    if (outcome.saved) return onSaved?.();
    setAsked({ about, clouds: outcome.clouds });
    throw new Error(""); // keeps the dialog open, with nothing to complain of
  };
  const warning = ([host, roles]) => html`
    <div class="settings-consent" role="alert" ref=${(box) => box?.scrollIntoView({ block: "nearest" })}>
      <strong class="amber"><${Icon} name="cloud" />Your words would go to ${host}</strong>
      <p>Its new work: ${roles.map((role) => ROLES[role].name.toLowerCase()).join(", ")}.</p>
      <p>It would see ${ROLES[roles[0]].sees}${roles.length > 1 ? ", and what its other work needs" : ""}. Nothing marked local only is sent.</p>
    </div>
  `;

  return html`
    <${Dialog} action=${clouds ? "Allow and save" : action} onSubmit=${submit} ...${rest}>
      ${children} ${clouds && Object.entries(clouds).map(warning)}
    <//>
  `;
}
