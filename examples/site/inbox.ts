import { Html, html } from "./html.ts";
import { badge } from "./layout.ts";
import type { Reply, Routes, Visit } from "./routes.ts";

interface Message {
  from: string;
  address: string;
  subject: string;
  text: string;
}

const MESSAGES: Message[] = [
  {
    from: "Grace",
    address: "grace@example.com",
    subject: "Lunch next week",
    text: "I am in town next week. Would Tuesday suit you for lunch?",
  },
  {
    from: "Alan",
    address: "alan@example.com",
    subject: "Notes from the review",
    text: "Thanks for reading the draft. I have shortened the second half.",
  },
  {
    from: "Corner shop",
    address: "shop@example.com",
    subject: "New notebooks are in",
    text: "The dotted notebooks are back in stock.",
  },
];

// Like most webmail: no form element, and a Send that is only a div with a script.
const COMPOSE_SCRIPT = new Html(`<script>
const byId = (id) => document.getElementById(id);
byId("reply").addEventListener("click", () => {
  byId("compose").hidden = false;
  byId("status").textContent = "";
  byId("body").focus();
});
async function send() {
  const response = await fetch("/inbox/send", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ csrf_token: byId("compose").dataset.token, to: byId("to").value,
      subject: byId("subject").value, body: byId("body").innerText.trim() }),
  });
  byId("status").textContent = (await response.json()).message;
  byId("compose").hidden = response.ok;
  if (response.ok) byId("body").textContent = "";
}
byId("send").addEventListener("click", send);
byId("compose").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.id === "send")) send();
});
</script>`);

function messagePage({ from, address, subject, text }: Message, token: string): Reply {
  return {
    title: subject,
    content: html`<a href="/inbox">All messages</a>
      <h1>${subject}</h1>
      <article class="card">
        <div class="row">
          ${badge("avatar", from)}
          <div>
            <h2>${from}</h2>
            <p class="muted">${address}</p>
          </div>
        </div>
        <p>${text}</p>
        <button type="button" id="reply" class="quiet">Reply</button>
      </article>
      <p id="status" role="status" class="notice"></p>
      <div id="compose" data-token="${token}" hidden>
        <div class="card stack">
          <label>To<input id="to" value="${address}" /></label>
          <label>Subject<input id="subject" value="Re: ${subject}" /></label>
          <div
            id="body"
            class="editor"
            contenteditable="true"
            role="textbox"
            aria-multiline="true"
            aria-label="Message body"
          ></div>
          <div id="send" class="button" role="button" tabindex="0">Send</div>
        </div>
      </div>
      ${COMPOSE_SCRIPT}`,
  };
}

export function inbox(): Routes {
  let sent = 0;

  function list(): Reply {
    const rows = MESSAGES.map(
      ({ from, subject, text }, index) =>
        html`<li class="card row">
          ${badge("avatar", from)}
          <div class="grow">
            <h2><a href="/inbox/${index + 1}">${subject}</a></h2>
            <p class="muted">${from}: ${text}</p>
          </div>
        </li>`,
    );
    return {
      title: "Inbox",
      content: html`<h1>Inbox</h1>
        <p class="muted">${MESSAGES.length} received, ${sent} sent</p>
        <ul class="stack">
          ${rows}
        </ul>`,
    };
  }

  function send({ body }: Visit): Reply {
    if (!body.to || !body.body)
      return { status: 400, json: { message: "Add a recipient and some text" } };
    sent += 1;
    return { status: 200, json: { message: "Message sent" } };
  }

  const routes: Routes = { "GET /inbox": list, "POST /inbox/send": send };
  for (const [index, message] of MESSAGES.entries()) {
    routes[`GET /inbox/${index + 1}`] = ({ token }) => messagePage(message, token);
  }
  return routes;
}
