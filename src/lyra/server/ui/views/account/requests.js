import { get, path, post, remove } from "../../lib/http.js";

export const listTokens = () => get("/api/ui/tokens");
export const makeToken = async (choices) => (await post("/api/ui/tokens", choices)).token;
export const revokeToken = (id) => remove(path`/api/ui/tokens/${id}`);
export const listProjects = async () => (await get("/api/projects")).projects;

export const listPeople = () => get("/api/ui/people");
export const addPerson = async (name) => (await post("/api/ui/people", { name })).token;
export const tokenFor = async (name) => (await post(path`/api/ui/people/${name}/token`)).token;
export const removePerson = (name) => remove(path`/api/ui/people/${name}`);

export const phoneOffer = () => get("/api/ui/phone");
export const makeCode = () => post("/api/ui/phone/code");
export const connectNtfy = (server, topic) => post("/api/ui/phone/ntfy", { server, topic });
