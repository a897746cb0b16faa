// How the page talks to the server. A failure is an Error whose message can be shown as it is.

const UNREACHABLE = "Lyra cannot be reached. Check that she is still running.";

export const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A tag for addresses: path`/api/notes/${id}` escapes `id`. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** Leaves out what is null or empty. */
export function withQuery(address, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${address}?${new URLSearchParams(given)}` : address;
}

/** Gives the Response. The error of a refusal has its `status` and `body`. */
export async function request(method, address, body, signal) {
  let response;
  try {
    response = await fetch(address, {
      method,
      signal,
      headers: body ? { "Content-Type": "application/json" } : {},
      body: body && JSON.stringify(body),
    });
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

let onUnauthorized;

/** `listener` hears of every 401. */
export const whenRefused = (listener) => (onUnauthorized = listener);

export function refusal(status, body) {
  if (status === 401) onUnauthorized?.();
  let message = `The server answered with status ${status}.`;
  if (Array.isArray(body?.detail)) message = body.detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join("; ");
  if (typeof body?.detail === "string") message = body.detail;
  return Object.assign(new Error(message), { status, body });
}

const json = (method) => async (address, body) => {
  const response = await request(method, address, body);
  try {
    const text = await response.text();
    return text ? JSON.parse(text) : null;
  } catch {
    throw new Error(UNREACHABLE); // it broke off, or something else answered in her place
  }
};

export const get = (address, query) => json("GET")(withQuery(address, query));
export const [post, put, patch, remove] = ["POST", "PUT", "PATCH", "DELETE"].map(json);
