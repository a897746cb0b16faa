import { useState } from "./preact.js";

/** Runs a request for a button: gives the runner, whether it is under way, and why it failed. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(null);
  const run = async (work) => {
    setBusy(true);
    setError(null);
    await work().catch((failure) => setError(failure.message));
    setBusy(false);
  };
  return [run, busy, error];
}
