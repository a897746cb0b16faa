// Enter and Escape also end an input method's choice. Safari marks those only by their key code.
const composing = (event) => event.isComposing || event.keyCode === 229;

/** On a touch keyboard, Enter is the only way to a new line. */
export const sends = (event) => event.key === "Enter" && !event.shiftKey && !composing(event) && !matchMedia("(pointer: coarse)").matches;

export const cancels = (event) => event.key === "Escape" && !composing(event);
