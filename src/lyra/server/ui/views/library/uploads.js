import { refusal, withQuery, zone } from "../../lib/http.js";
import { Store } from "../../lib/store.js";

const UNSENT = "The file could not be sent. Check that Lyra is running and that it is a file: a folder must be zipped first.";

/** Files on their way to the server, one at a time. They go on while another view is open. */
class Uploads extends Store {
  items = [];
  arrived = 0;
  #count = 0;

  add(files, choices) {
    this.items.push(...files.map((file) => ({ key: ++this.#count, file, choices, sent: 0 })));
    this.#next();
  }

  retry(item) {
    Object.assign(item, { error: null, sent: 0 });
    this.#next();
  }

  drop(item) {
    item.request?.abort();
    this.items = this.items.filter((other) => other !== item);
    this.#next();
  }

  #next() {
    const item = this.items.find(({ error }) => !error);
    if (item && !this.items.some(({ request }) => request)) this.#send(item);
    this.update({});
  }

  // fetch() cannot tell how much it has sent.
  #send(item) {
    const request = (item.request = new XMLHttpRequest());
    const fail = (error) => {
      Object.assign(item, { error, request: null });
      this.#next();
    };
    request.open("POST", withQuery("/api/imports", { name: item.file.name, tz: zone(), ...item.choices }));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => {
      item.sent = loaded;
      this.update({});
    };
    request.onerror = () => fail(UNSENT);
    request.onload = () => {
      if (request.status !== 202) return fail(refusal(request.status, request.response).message);
      this.arrived++;
      this.drop(item);
    };
    request.send(item.file);
  }
}

export const uploads = new Uploads();

addEventListener("beforeunload", (event) => uploads.items.some(({ request }) => request) && event.preventDefault());
