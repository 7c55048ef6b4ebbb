import { type Html, html } from "./html.ts";
import { badge } from "./layout.ts";
import { problem, type Reply, type Routes, tokenField, type Visit } from "./routes.ts";

/** The stargazers, in the order that the site lists them. */
export const PEOPLE = `ada grace alan edsger barbara donald margaret linus radia dennis frances ken
  hedy tim katherine john sophie guido anita niklaus karen leslie mary claude`.split(/\s+/);

const CITIES = ["Lisbon", "Nairobi", "Osaka", "Montréal", "Lima", "Tallinn", "Cairo"];
const PAGE_SIZE = 6;
const PAGES = Math.ceil(PEOPLE.length / PAGE_SIZE);
const LIST = "/acme/widget/stargazers";

function overview(): Reply {
  return {
    title: "acme/widget",
    content: html`<div class="row spread">
        <h1>acme/widget</h1>
        <a href="${LIST}">${PEOPLE.length} stargazers</a>
      </div>
      <p class="muted">A small widget that does one thing well.</p>
      <div class="stack">
        <article class="card">
          <h2>README</h2>
          <p>Widget turns sprockets into gadgets. It has no dependencies and fits in a postcard.</p>
          <pre>widget turn sprocket.txt</pre>
        </article>
      </div>`,
  };
}

export function repository(): Routes {
  const following = new Set<string>();

  function person(name: string, token: string): Html {
    const verb = following.has(name) ? "Unfollow" : "Follow";
    const city = CITIES[PEOPLE.indexOf(name) % CITIES.length] ?? "";
    return html`<li class="card row">
      ${badge("avatar", name)}
      <div class="grow">
        <h2>${name}</h2>
        <p class="muted">${city}</p>
      </div>
      <form method="post" action="/users/${name}/${verb.toLowerCase()}">
        ${tokenField(token)}
        <input
          type="submit"
          class="${following.has(name) ? "quiet" : ""}"
          value="${verb}"
          aria-label="${verb} ${name}"
        />
      </form>
    </li>`;
  }

  function stargazers({ url, token }: Visit): Reply {
    const page = Number(url.searchParams.get("page") ?? 1);
    if (!Number.isInteger(page) || page < 1 || page > PAGES) return problem(404, "No such page");
    const people = PEOPLE.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    return {
      title: "Stargazers of acme/widget",
      content: html`<a href="/acme/widget">acme/widget</a>
        <h1>Stargazers</h1>
        <p class="muted">You follow ${following.size} of ${PEOPLE.length} stargazers.</p>
        <ol class="grid" style="grid-template-columns: repeat(auto-fill, minmax(300px, 1fr))">
          ${people.map((name) => person(name, token))}
        </ol>
        <nav aria-label="Pagination">
          ${page > 1 ? html`<a rel="prev" href="?page=${page - 1}">Previous</a>` : ""}
          <span class="muted">Page ${page} of ${PAGES}</span>
          ${page < PAGES ? html`<a rel="next" href="?page=${page + 1}">Next</a>` : ""}
        </nav>`,
    };
  }

  const routes: Routes = { "GET /acme/widget": overview, [`GET ${LIST}`]: stargazers };
  for (const [index, name] of PEOPLE.entries()) {
    const back = {
      redirect: index < PAGE_SIZE ? LIST : `${LIST}?page=${Math.floor(index / PAGE_SIZE) + 1}`,
    };
    routes[`POST /users/${name}/follow`] = () => {
      following.add(name);
      return back;
    };
    routes[`POST /users/${name}/unfollow`] = () => {
      following.delete(name);
      return back;
    };
  }
  return routes;
}
