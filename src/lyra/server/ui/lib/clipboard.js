export const COPIED_MS = 2_000;

/** Gives the words to show for it. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyByCommand(text)) return "The browser refused to copy";
  }
  return "Copied";
}

/** Over plain HTTP there is no clipboard API. */
function copyByCommand(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return copied;
}
