// The one place that names the Preact build. htm's bundle needs no import map, which the CSP forbids.
export * from "../vendor/htm-preact.js";
