import { Field } from "../../components/Field.js";
import { html } from "../../lib/preact.js";

/** What Lyra finds out by herself unless she is told. */
export function BackendExtras({ bind }) {
  const choice = (label, name, options) => {
    const { value, onInput } = bind(name);
    return html`
      <${Field} label=${label}>
        <select value=${value} onChange=${onInput}>
          ${Object.entries({ "": "Automatic", ...(value && { [value]: value }), ...options }).map(([option, words]) => html`<option value=${option}>${words}</option>`)}
        </select>
      <//>
    `;
  };

  return html`
    <details class="settings-more">
      <summary>More options</summary>
      <div class="columns">
        ${choice("Kind of server", "provider", { openai: "OpenAI or compatible", ollama: "Ollama", llamacpp: "llama.cpp", anthropic: "Anthropic" })}
        ${choice("Where it runs", "local", { true: "On a machine of mine", false: "In a cloud" })}
        ${choice("Size", "small", { true: "Small: only phrases replies", false: "Full size" })}
        <${Field} label="Context, in tokens"><input inputmode="numeric" placeholder="Automatic" ...${bind("context")} /><//>
        <${Field} label="Seconds to wait for a first word"><input inputmode="decimal" placeholder="Automatic" ...${bind("timeout")} /><//>
      </div>
    </details>
  `;
}
