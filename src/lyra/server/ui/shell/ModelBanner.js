import { formatBytes } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { link } from "../lib/route.js";
import { visitor } from "../lib/visitor.js";

const toSettings = (label) => visitor.owner && html`<a href=${link(["settings", "models"])}>${label}</a>`;

/** Says nothing while all is well with a full-size model. */
export function ModelBanner({ status: { model, embedder, error } }) {
  const banners = error
    ? [warning("Not connected", error)]
    : model && [modelBanner(model), embedderBanner(embedder)];
  return html`<section class="banners" aria-label="Model status">${banners}</section>`;
}

function modelBanner(model) {
  if (model.state === "loading") return loading(model, "the language model", model.advice);
  if (model.state === "unavailable") return warning("She cannot answer", model.detail, html`${model.advice} ${toSettings("Set up a model")}`);
  const better = model.total_bytes > 0 && loading({ ...model, model: "" }, "a better model", "It takes over by itself when it is ready.");
  return [better, model.starter && starterBanner(model)];
}

function starterBanner(model) {
  return html`
    <details class="banner starter">
      <summary>
        <strong>Starter model.</strong> It is small and gets things wrong, so trust the quotes over the reply.${" "}
        <span class="more">Get a better one</span>
      </summary>
      <p>${model.detail}</p>
      <p>${model.advice} ${toSettings("Choose a model")}</p>
    </details>
  `;
}

function embedderBanner(embedder) {
  // Loading one from disk takes a moment, which is not worth a banner.
  if (embedder.state === "loading" && embedder.total_bytes) return loading(embedder, "the memory model");
  if (embedder.state !== "unavailable") return null;
  return html`
    <details class="banner">
      <summary><strong>Recall is by keyword only.</strong> <span class="more">Why?</span></summary>
      <p>${embedder.detail} ${embedder.advice} ${toSettings("Model settings")}</p>
    </details>
  `;
}

function loading({ model, detail, done_bytes: done, total_bytes: total }, what, advice) {
  const doing = `${total ? "Downloading" : "Preparing"} ${what}`;
  return html`
    <div class="banner">
      <p class="progress-line">
        <span><strong role="status">${doing}</strong> ${model && html`<code>${model}</code>`}</span>
        <span class="amount">${total ? `${formatBytes(done)} of ${formatBytes(total)}` : detail}</span>
      </p>
      ${total
        ? html`<progress key="known" aria-label=${doing} max=${total} value=${done} />`
        : html`<progress key="unknown" aria-label=${doing} />`}
      ${advice && html`<p>${advice}</p>`}
    </div>
  `;
}

function warning(headline, detail, advice) {
  return html`
    <div class="banner warning" role="status">
      <p><strong>${headline}.</strong> ${detail}</p>
      ${advice && html`<p>${advice}</p>`}
    </div>
  `;
}
