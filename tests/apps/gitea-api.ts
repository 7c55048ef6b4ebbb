/** Gitea's REST API, as the user who owns the repository. */
import { LOGIN } from "./app.ts";

export const REPOSITORY_NAME = "webshop";
export const REPOSITORY = `${LOGIN.user}/${REPOSITORY_NAME}`;

export class GiteaApi {
  constructor(private readonly origin: string) {}

  async send<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await fetch(`${this.origin}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`,
        "content-type": "application/json",
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return JSON.parse(text || "null") as T;
  }

  get<T>(path: string): Promise<T> {
    return this.send("GET", path);
  }
}
