import { get, path } from "../../lib/http.js";
import { Store } from "../../lib/store.js";
import { getClouds } from "../library/requests.js";
import { importFile } from "./requests.js";

const MOST_IMAGES = 4;
const LONGEST_SIDE = 1568; // models scale a larger image down anyway
const POLL_MS = 500;
const OFF_THE_RECORD = "Not added: the library would store it, and this chat is off the record.";
const NOT_OPEN = "Not added: this chat has not opened yet, and it may be private. Attach it again once it has.";

/** Drawing it anew also leaves its location and other metadata behind. */
async function asDataUrl(file) {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error("This image cannot be read. Try a PNG or JPEG.");
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL("image/jpeg", 0.9);
}

/** Images wait here for the next message. Other files go to the library at once. */
export class Attachments extends Store {
  /** Each is { name, isImage, state: "working", "ready" or "failed", note, url }. */
  items = [];
  /** { clouds, answer } while the user is asked whether a cloud may see the files. */
  question = null;

  get images() {
    return this.items.filter((item) => item.url).map((item) => item.url);
  }

  get working() {
    return this.items.some((item) => item.state === "working");
  }

  remove(...gone) {
    this.update({ items: this.items.filter((item) => !gone.includes(item)) });
  }

  add(files, switches) {
    let locality; // asked once for them all
    for (const file of files) {
      const item = { name: file.name, isImage: file.type.startsWith("image/"), state: "working", note: "Adding…" };
      this.update({ items: [...this.items, item] });
      const work = item.isImage ? this.#image(item, file) : this.#document(item, file, switches, () => (locality ??= this.#locality(switches)));
      work.then(
        (changes) => this.#change(item, { state: "ready", ...changes }),
        (failure) => this.#change(item, { state: "failed", note: failure.message }),
      );
    }
  }

  async #image(item, file) {
    const place = this.items.filter((other) => other.isImage && other.state !== "failed").indexOf(item);
    if (place >= MOST_IMAGES) throw new Error(`A message takes up to ${MOST_IMAGES} images.`);
    return { url: await asDataUrl(file), note: "For this message only; not stored" };
  }

  async #document(item, file, switches, locality) {
    if (!switches.known) throw new Error(NOT_OPEN);
    if (switches.offTheRecord) throw new Error(OFF_THE_RECORD);
    let made = await importFile(file, await locality());
    this.#change(item, { note: "Reading…" });
    while (made.state === "running" && this.items.includes(item)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      made = await get(path`/api/imports/${made.id}`);
    }
    if (made.state !== "done") throw new Error(made.error ?? "Reading was interrupted. See the library.");
    const { imported, already_there } = made.counts;
    const kept = [imported, already_there].some((units) => Object.values(units ?? {}).some(Boolean));
    if (!kept) throw new Error(made.log?.[0]?.reason ?? "Nothing in it could be read.");
    return { note: `In the library${made.local_only ? ", local only" : ""}. Ask about it.` };
  }

  async #locality(switches) {
    if (switches.staysLocal) return true;
    const clouds = await getClouds();
    if (!clouds.length) return null;
    const localOnly = await new Promise((answer) => this.update({ question: { clouds, answer } }));
    this.update({ question: null });
    if (localOnly === null) throw new Error("Not added.");
    return localOnly;
  }

  #change(item, changes) {
    Object.assign(item, changes);
    this.update({});
  }
}
