import { Copyable } from "../../components/Copyable.js";
import { Field } from "../../components/Field.js";
import { Problem } from "../../components/Problem.js";
import { useAction } from "../../lib/action.js";
import { html, useEffect, useRef, useState } from "../../lib/preact.js";
import { visitor } from "../../lib/visitor.js";
import { Door } from "./Door.js";

export function Login() {
  const [run, busy, error] = useAction();
  const [lasting, setLasting] = useState(null);
  const field = useRef();
  useEffect(() => field.current?.focus(), []);

  const enter = async () => {
    await visitor.check();
    if (!visitor.name) throw new Error(visitor.error ?? "This browser did not keep the login. Allow cookies for this site.");
  };
  const submit = (event) => {
    event.preventDefault();
    run(async () => {
      const token = await visitor.logIn(field.current.value);
      return token ? setLasting(token) : enter();
    });
  };
  const problem = error && html`<${Problem}>${error}<//>`;

  if (lasting) {
    return html`
      <${Door} title="This Lyra is yours">
        <p>The set-up token is used up. From now on you log in with this one. It is shown only this once, so put it in your password manager.</p>
        <${Copyable} label="Your token" value=${lasting} />
        ${problem}
        <button class="primary" disabled=${busy} onClick=${() => run(enter)}>I have saved it</button>
      <//>
    `;
  }
  return html`
    <${Door} title="Log in to Lyra">
      <form class="stack" method="post" onSubmit=${submit}>
        <${Field} label="Token">
          <input type="password" name="password" autocomplete="current-password" required maxlength="1000" ref=${field} />
        <//>
        ${problem}
        <button class="primary" disabled=${busy}>Log in</button>
      </form>
      <details class="hint">
        <summary>Where do I get a token?</summary>
        <p>Ask whoever runs this Lyra. If that is you, use the set-up token that she printed when she started, or run <code>lyra user token me</code> on her machine.</p>
      </details>
    <//>
  `;
}
