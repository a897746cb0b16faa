import { get, patch, path, post, put, remove, zone } from "../../lib/http.js";
import { link } from "../../lib/route.js";

export const factLink = (id) => link(["memory", "facts", id]);
export const nodeLink = (id) => link(["memory", "graph"], { focus: id });

export const listFacts = (query) => get("/api/ui/facts", query);
export const getFact = (id) => get(path`/api/facts/${id}`);
export const addFact = (fact) => post("/api/facts", fact);
export const changeFact = (id, change) => patch(path`/api/facts/${id}`, change);
export const confirmFact = (id) => post(path`/api/facts/${id}/confirm`);
export const undoFact = (id) => post(path`/api/facts/${id}/undo`);
export const deleteFact = (id) => remove(path`/api/facts/${id}`);
export const mark = (id, marks) => patch(path`/api/marks/${id}`, marks);
export const forget = (what, confirm = false) => post("/api/forget", { ...what, confirm });
export const recall = (query, top_k) => post("/api/recall", { query, top_k, kinds: ["message", "note", "document"], tz: zone() });

export const getProfile = () => get("/api/ui/profile");
export const getDream = () => get("/api/dream");
export const writeNarrative = (text) => put("/api/dream/narrative", { text });
export const dropNarrative = () => remove("/api/dream/narrative");

export const getGraph = (focus) => get("/api/ui/graph", { focus });
export const findNames = (q) => get("/api/ui/graph/names", { q });
