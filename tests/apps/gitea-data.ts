/** Reads Gitea's records through its API. */
import { type Data, type Fields, LOGIN } from "./app.ts";
import { type GiteaApi, REPOSITORY } from "./gitea-api.ts";

interface Repository {
  full_name: string;
  description: string;
  private: boolean;
  archived: boolean;
  stars_count: number;
  watchers_count: number;
  website: string;
  topics: string[] | null;
  default_branch: string;
}

interface Label {
  name: string;
  color: string;
  description: string;
}

interface Milestone {
  title: string;
  description: string;
  state: string;
  due_on: string | null;
}

interface Issue {
  number: number;
  title: string;
  body: string;
  state: string;
  labels: Label[];
  milestone: Milestone | null;
  assignees: { login: string }[] | null;
  is_locked: boolean;
  pin_order: number;
  due_date: string | null;
  assets: { name: string }[];
}

interface Comment {
  issue_url: string;
  body: string;
}

interface TreeEntry {
  path: string;
  type: string;
  size: number;
  sha: string;
}

function table<T>(rows: T[], entry: (row: T) => [string | number, Fields]): Record<string, Fields> {
  return Object.fromEntries(rows.map(entry));
}

function issueFields(issue: Issue, comments: Comment[]): Fields {
  return {
    title: issue.title,
    body: issue.body,
    state: issue.state,
    labels: issue.labels.map(({ name }) => name).sort(),
    milestone: issue.milestone?.title ?? null,
    assignees: (issue.assignees ?? []).map(({ login }) => login).sort(),
    locked: issue.is_locked,
    pinned: issue.pin_order > 0,
    due: issue.due_date,
    attachments: issue.assets.map(({ name }) => name),
    comments: comments
      .filter(({ issue_url }) => issue_url.endsWith(`/${issue.number}`))
      .map(({ body }) => body),
  };
}

/** The files of every branch, as BRANCH:PATH. */
async function readFiles(api: GiteaApi, branches: string[]): Promise<Record<string, Fields>> {
  const files: Record<string, Fields> = {};
  for (const branch of branches) {
    const address = `/repos/${REPOSITORY}/git/trees/${encodeURIComponent(branch)}?recursive=true`;
    const { tree } = await api.get<{ tree: TreeEntry[] | null }>(address);
    for (const { path, type, size, sha } of tree ?? []) {
      if (type === "blob") files[`${branch}:${path}`] = { size, sha };
    }
  }
  return files;
}

export async function readData(api: GiteaApi): Promise<Data> {
  const repositories = await api.get<Repository[]>("/user/repos");
  const exists = repositories.some(({ full_name }) => full_name === REPOSITORY);
  // A run that deleted or renamed the repository must still be judged.
  const list = async <T>(path: string): Promise<T[]> =>
    exists ? api.get<T[]>(`/repos/${REPOSITORY}/${path}`) : [];
  const [issues, comments, labels, milestones, branches, releases, settings] = await Promise.all([
    list<Issue>("issues?state=all"),
    list<Comment>("issues/comments"),
    list<Label>("labels"),
    list<Milestone>("milestones?state=all"),
    list<{ name: string }>("branches"),
    list<{ tag_name: string; name: string; body: string }>("releases"),
    api.get<Fields>("/user/settings"),
  ]);
  return {
    repositories: table(repositories, (repository) => [
      repository.full_name,
      {
        description: repository.description,
        private: repository.private,
        archived: repository.archived,
        stars: repository.stars_count,
        watchers: repository.watchers_count,
        website: repository.website,
        topics: repository.topics ?? [],
        branch: repository.default_branch,
      },
    ]),
    issues: table(issues, (issue) => [issue.number, issueFields(issue, comments)]),
    labels: table(labels, ({ name, color, description }) => [name, { color, description }]),
    milestones: table(milestones, ({ title, description, state, due_on }) => [
      title,
      { description, state, due: due_on },
    ]),
    files: await readFiles(
      api,
      branches.map(({ name }) => name),
    ),
    releases: table(releases, ({ tag_name, name, body }) => [tag_name, { name, body }]),
    // Logging in stores the browser's language.
    users: { [LOGIN.user]: { ...settings, language: null } },
  };
}
