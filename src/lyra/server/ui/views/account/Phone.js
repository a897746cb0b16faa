import { Loaded } from "../../components/Loaded.js";
import { Section } from "../../components/Section.js";
import { useLoad } from "../../lib/load.js";
import { html } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { Ntfy } from "./Ntfy.js";
import { PhoneCode } from "./PhoneCode.js";
import { phoneOffer } from "./requests.js";

export function Phone() {
  return html`
    <${Loaded} from=${useLoad(phoneOffer)}>
      ${({ public_url: address, topic }) => html`
        <${Section} title="Connect your phone">${address ? html`<${PhoneCode} address=${address} />` : noAddress()}<//>
        <${Ntfy} topic=${topic} />
      `}
    <//>
  `;
}

function noAddress() {
  return html`
    <div class="card stack">
      <p><strong>Lyra needs an address that your phone can reach.</strong>${!visitor.owner && " Ask whoever runs her to do this:"}</p>
      <ol class="account-steps">
        <li>Put a reverse proxy or a tunnel with HTTPS in front of her. <code>docs/deploying.md</code> shows how.</li>
        <li>Add that address to the <code>.env</code> file in her data folder: <code>LYRA_PUBLIC_URL=https://lyra.example.com</code></li>
        <li>Restart her, log in with a token, and come back here for a QR code.</li>
      </ol>
    </div>
  `;
}
