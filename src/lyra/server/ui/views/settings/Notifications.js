import { Section } from "../../components/Section.js";
import { html } from "../../lib/preact.js";
import { BrowserAlerts } from "../today/BrowserAlerts.js";
import { CalendarFeed } from "./CalendarFeed.js";
import { Calendars } from "./Calendars.js";
import { Channels } from "./Channels.js";
import { QuietHours } from "./QuietHours.js";

export function Notifications() {
  return html`
    <${Section} title="In this browser"><${BrowserAlerts} /><//>
    <${Channels} />
    <${QuietHours} />
    <${Calendars} />
    <${CalendarFeed} />
  `;
}
