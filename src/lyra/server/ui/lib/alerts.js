// Nudges as notifications of the browser.
import { keep, kept } from "./kept.js";
import { link, route } from "./route.js";
import { Store } from "./store.js";

const MOST_AT_ONCE = 3;

class Alerts extends Store {
  /** "unsupported", "blocked", "off" or "on" */
  get state() {
    if (!isSecureContext || !("Notification" in window)) return "unsupported";
    if (Notification.permission === "denied") return "blocked";
    return Notification.permission === "granted" && kept("alerts") ? "on" : "off";
  }

  /** Call it from a click. What is `waiting` is on the screen already. */
  async turnOn(waiting) {
    if ((await Notification.requestPermission()) === "granted") {
      await claim(waiting);
      keep("alerts", "on");
    }
    this.update({});
  }

  turnOff() {
    keep("alerts", null);
    this.update({});
  }

  async announce(items, before) {
    if (this.state !== "on") return;
    const fresh = await claim(items);
    if (fresh.length > MOST_AT_ONCE) await show(`${fresh.length} reminders are waiting.`, "many");
    else for (const { id, text, discreet } of fresh) await show(discreet ? "You have a reminder." : text, id);

    const answered = before.filter((old) => !items.some(({ id }) => id === old.id)).map(({ id }) => id);
    for (const shown of (await (await worker())?.getNotifications()) ?? []) if (answered.includes(shown.tag)) shown.close();
  }
}

async function worker() {
  const registration = await navigator.serviceWorker?.getRegistration();
  return registration?.active ? registration : null;
}

/** Phones allow a notification only through the service worker. */
async function show(body, tag) {
  const options = { body, tag, icon: "/ui/icons/192.png" };
  const registration = await worker();
  if (registration) return registration.showNotification("Lyra", options);
  new Notification("Lyra", options).onclick = () => {
    focus();
    route.go(link(["today"]));
  };
}

/** Those that no tab has announced. IndexedDB has transactions across tabs, which localStorage lacks. */
async function claim(items) {
  if (!items.length) return [];
  const db = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("lyra-alerts");
    opening.onupgradeneeded = () => opening.result.createObjectStore("announced");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = db.transaction("announced", "readwrite");
    const announced = transaction.objectStore("announced");
    let fresh;
    announced.getAllKeys().onsuccess = ({ target: { result: known } }) => {
      fresh = items.filter(({ id }) => !known.includes(id));
      for (const id of known.slice(0, -1000)) announced.delete(id); // ids sort by age
      for (const { id } of fresh) announced.put(true, id);
    };
    transaction.oncomplete = () => resolve(fresh);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => db.close());
}

export const alerts = new Alerts();
