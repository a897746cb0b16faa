import { get, path, post, put } from "../../lib/http.js";
import { useLoad } from "../../lib/load.js";
import { useEffect } from "../../lib/preact.js";
import { status } from "../../lib/status.js";
import { useStore } from "../../lib/store.js";

const AT = "/api/ui/settings";

/** Loads again whenever the model's status is polled, which is often during a download. */
function useFollowing(address) {
  useStore(status);
  useEffect(() => void status.poll(), []);
  return useLoad(() => get(address), [status.model]);
}

export const useSettings = () => useFollowing(AT);
export const usePrivacy = () => useFollowing("/api/ui/privacy");
export const useHealth = () => useFollowing(`${AT}/health`);

async function changing(request) {
  const outcome = await request;
  await status.poll();
  return outcome;
}

// A change gives `{saved, clouds}`: without `consent`, nothing that sends more to a cloud is saved.
export const saveBackend = (draft, consent) => changing(put(`${AT}/backends`, { ...draft, consent }));
export const removeBackend = (name, consent) => changing(post(AT + path`/backends/${name}/remove`, { consent }));
export const assignRoles = (roles, chain, consent) => changing(put(`${AT}/roles`, { roles, chain, consent }));
export const chooseBuiltIn = (model, consent) => changing(put(`${AT}/embedded`, { model, consent }));
export const retryFailed = () => changing(post(`${AT}/health/retry`));

export const listModels = async (draft) => (await post(`${AT}/models`, draft)).models;
export const testDraft = (draft) => post(`${AT}/test`, draft);
export const testBackend = (name) => post(AT + path`/backends/${name}/test`);
