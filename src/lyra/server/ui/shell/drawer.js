import { Store } from "../lib/store.js";

/** The sidebar on a narrow screen. */
class Drawer extends Store {
  open = false;
  show = () => this.update({ open: true });
  hide = () => this.update({ open: false });
}

export const drawer = new Drawer();
