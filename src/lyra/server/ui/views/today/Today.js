import { Loaded } from "../../components/Loaded.js";
import { useLoad } from "../../lib/load.js";
import { nudges } from "../../lib/nudges.js";
import { html, useEffect, useState } from "../../lib/preact.js";
import { link } from "../../lib/route.js";
import { useStore } from "../../lib/store.js";
import { Page } from "../../shell/Page.js";
import { Closed } from "./Closed.js";
import { Inbox } from "./Inbox.js";
import { Outcome } from "./Outcome.js";
import { QuickAdd } from "./QuickAdd.js";
import { ReminderDialog } from "./ReminderDialog.js";
import { getPlan } from "./requests.js";
import { SnoozeDialog } from "./SnoozeDialog.js";
import { Someday } from "./Someday.js";
import { Upcoming } from "./Upcoming.js";
import { Week } from "./Week.js";

const TABS = { "": ["Upcoming", Upcoming], week: ["Week", Week], inbox: ["Inbox", Inbox], someday: ["Someday", Someday], closed: ["Closed", Closed] };
const REFRESH_MS = 60_000; // things fall overdue, and other devices add some

export function Today({ parts: [part], query }) {
  const tab = Object.hasOwn(TABS, part) ? part : "";
  const week = (tab === "week" && parseInt(query.ahead)) || 0;
  useStore(nudges);
  const loaded = useLoad(() => getPlan(week), [week, nudges.items]);
  const [outcome, setOutcome] = useState(null);
  const [dialog, setDialog] = useState(null);
  useEffect(() => {
    const timer = setInterval(loaded.reload, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);


  const desk = {
    /** Call it after any change. With a `receiptId`, the change can be undone. */
    async changed(text, receiptId) {
      await Promise.all([loaded.reload(), nudges.poll()]);
      setOutcome(text ? { text, receiptId } : null);
    },
    edit: (reminder) => setDialog({ Shown: ReminderDialog, reminder }),
    snooze: (reminder) => setDialog({ Shown: SnoozeDialog, reminder }),
  };
  const tabs = Object.entries(TABS).map(([name, [label]]) => [label, link(["today", name]), name === tab]);

  return html`
    <${Page} title="Today" tabs=${tabs} wide=${tab === "week"} undisturbed=${tab !== "inbox"}>
      <${Loaded} from=${loaded}>
        ${(plan) => html`
          ${["", "week"].includes(tab) && html`<${QuickAdd} now=${plan.now} desk=${desk} />`}
          <${TABS[tab][1]} plan=${plan} week=${week} desk=${desk} />
        `}
      <//>
      <${Outcome} outcome=${outcome} desk=${desk} onClose=${() => setOutcome(null)} />
      ${dialog && html`<${dialog.Shown} reminder=${dialog.reminder} desk=${desk} onClose=${() => setDialog(null)} />`}
    <//>
  `;
}
