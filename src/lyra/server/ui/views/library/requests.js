import { get, path, post, remove, zone } from "../../lib/http.js";

export const getClouds = () => get("/api/ui/library/clouds");
export const listImports = (cursor) => get("/api/imports", { limit: 20, cursor });
export const getImport = (id) => get(path`/api/imports/${id}`);
export const removeImport = (id) => remove(path`/api/imports/${id}`);
export const extract = (id, confirm = false) => post(path`/api/imports/${id}/extract`, { confirm });
export const search = (query, top_k) => post("/rag/search", { query, top_k, tz: zone() });
export const toReview = () => get("/api/facts/review");
