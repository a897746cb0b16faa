/** Enter also confirms an input method's choice, and is a touch keyboard's only way to a new line. */
export const sends = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && !matchMedia("(pointer: coarse)").matches;
