// Usual addresses, to save typing. None is contacted until the user asks.
export const PRESETS = [
  { label: "Ollama", name: "OLLAMA", url: "http://localhost:11434" },
  { label: "llama.cpp", name: "LLAMACPP", url: "http://localhost:8080" },
  { label: "LM Studio", name: "LMSTUDIO", url: "http://localhost:1234" },
  { label: "OpenAI", name: "OPENAI", url: "https://api.openai.com/v1", cloud: true },
  { label: "Anthropic", name: "ANTHROPIC", url: "https://api.anthropic.com", cloud: true },
  { label: "OpenRouter", name: "OPENROUTER", url: "https://openrouter.ai/api/v1", cloud: true },
];

export function freeName(wanted, backends) {
  let name = wanted;
  for (let n = 2; backends.some((backend) => backend.name === name); n++) name = wanted + n;
  return name;
}
