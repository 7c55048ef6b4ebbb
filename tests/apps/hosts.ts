/** An app gets a new port at each start, so requests and recordings name its host as {{app}}. */
import type { AppName } from "./apps.ts";

export type Hosts = Partial<Record<AppName, string>>;

export function withHosts(text: string, hosts: Hosts): string {
  return Object.entries(hosts).reduce(
    (text, [app, host]) => text.replaceAll(`{{${app}}}`, host),
    text,
  );
}

export function withoutHosts(text: string, hosts: Hosts): string {
  return Object.entries(hosts).reduce(
    (text, [app, host]) => text.replaceAll(host, `{{${app}}}`),
    text,
  );
}
