import { path, post } from "../../lib/http.js";
import { html, useState } from "../../lib/preact.js";

/** At most one dialog: gives it, and `open(Component, props)`. */
export function useDialog() {
  const [shown, setShown] = useState(null);
  const close = () => setShown((now) => (now === shown ? null : now));
  const dialog = shown && html`<${shown.Component} key=${shown} ...${shown.props} onClose=${close} />`;
  return [dialog, (Component, props) => setShown({ Component, props })];
}

/** `apply` awaits a request, keeps its receipt and reloads. `attempt` also keeps a failure, for <LastChange>. */
export function useChanges(reload) {
  const [{ receipt, error }, setLast] = useState({});
  const apply = async (request) => {
    const answer = await request;
    await reload();
    setLast({ receipt: answer?.receipt });
    return answer;
  };
  const attempt = (request) => apply(request).catch((failure) => setLast({ error: failure.message }));
  const undo = () => attempt(post(path`/api/receipts/${receipt.id}/undo`));
  return { receipt, error, apply, attempt, undo, dismiss: () => setLast({}) };
}

/** The values of a form. `bind(name)` gives the props of that input. */
export function useForm(initial) {
  const [values, setValues] = useState(initial);
  const set = (name) => (value) => setValues((now) => ({ ...now, [name]: value }));
  return { values, set, bind: (name) => ({ value: values[name], onInput: (event) => set(name)(event.target.value) }) };
}
