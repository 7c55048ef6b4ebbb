/** An MCP server behind the official SDK's OAuth service, which checks clients, redirects and PKCE. */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { RequestListener, ServerResponse } from "node:http";
import type { TestContext } from "node:test";
import {
  InvalidGrantError,
  InvalidTokenError,
  ServerError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import type {
  AuthorizationParams,
  OAuthServerProvider,
} from "@modelcontextprotocol/sdk/server/auth/provider.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import type { OAuthClientInformationFull } from "@modelcontextprotocol/sdk/shared/auth.js";
import { serve } from "../support/loopback.ts";
import { GREETING, messages, reply, text, TOOLS } from "./mcp-http.ts";

/** Express's own types are not installed. */
type App = RequestListener & { use(...handlers: unknown[]): void };

/** Every token starts with it. */
export const TOKEN_MARK = "sesame";

export async function startService(t: TestContext, knownClient?: OAuthClientInformationFull) {
  const app = createMcpExpressApp() as App;
  const state = {
    /** The tokens that are good now. */
    access: new Set<string>(),
    refresh: new Set<string>(),
    asked: [] as AuthorizationParams[],
    /** The `Authorization` header of each request for the server, by path. */
    seen: [] as { path?: string; header?: string }[],
    renewals: 0,
    calls: 0,
    seconds: 3600,
    isDown: false,
    rejectsCalls: false,
  };
  const server = await serve((request, response) => {
    state.seen.push({ path: request.url, header: request.headers.authorization });
    app(request, response);
  });
  t.after(() => server.close());
  const url = `${server.origin}/mcp`;
  const clients = new Map(knownClient && [[knownClient.client_id, knownClient]]);
  const registerClient = (client: object) => {
    const whole = client as OAuthClientInformationFull;
    clients.set(whole.client_id, whole);
    return whole;
  };

  function issue(resource?: URL) {
    assert.equal(resource?.href, url);
    const [access_token, refresh_token] = [TOKEN_MARK + randomUUID(), TOKEN_MARK + randomUUID()];
    state.access.add(access_token);
    state.refresh.add(refresh_token);
    return Promise.resolve({
      access_token,
      refresh_token,
      token_type: "bearer",
      expires_in: state.seconds,
    });
  }

  const provider: OAuthServerProvider = {
    clientsStore: { getClient: (id) => clients.get(id), ...(!knownClient && { registerClient }) },
    authorize(_, asked, response: ServerResponse) {
      const query = new URLSearchParams({
        code: String(state.asked.push(asked) - 1),
        state: asked.state ?? "",
      });
      response.writeHead(302, { location: `${asked.redirectUri}?${query.toString()}` }).end();
      return Promise.resolve();
    },
    challengeForAuthorizationCode: (_, code) =>
      Promise.resolve(state.asked[Number(code)]?.codeChallenge ?? ""),
    exchangeAuthorizationCode: (_client, _code, _verifier, _redirect, resource) => issue(resource),
    exchangeRefreshToken(_client, token, _scopes, resource) {
      if (state.isDown) throw new ServerError("Down for repairs");
      if (!state.refresh.delete(token)) throw new InvalidGrantError(`${token} is spent`);
      state.renewals++;
      return issue(resource);
    },
    verifyAccessToken(token) {
      if (!state.access.has(token)) throw new InvalidTokenError(`${token} is not known`);
      const scopes = state.asked.at(-1)?.scopes ?? [];
      return Promise.resolve({ token, clientId: "", scopes, expiresAt: Date.now() / 1000 + 60 });
    },
    revokeToken: (_, { token }) => Promise.resolve(void state.refresh.delete(token)),
  };

  const addresses = { issuerUrl: new URL(server.origin), resourceServerUrl: new URL(url) };
  app.use(mcpAuthRouter({ provider, ...addresses, scopesSupported: ["mail", "admin"] }));
  const resourceMetadataUrl = `${server.origin}/.well-known/oauth-protected-resource/mcp`;
  app.use(
    requireBearerAuth({ verifier: provider, requiredScopes: ["mail"], resourceMetadataUrl }),
    messages((exchange) => {
      const { message, request, response } = exchange;
      if (message.method !== "tools/call") {
        return reply(exchange, { result: message.method === "initialize" ? GREETING : TOOLS });
      }
      state.calls++;
      if (state.rejectsCalls) return response.writeHead(401).end();
      return reply(exchange, {
        result: text(`Sent for ${request.headers.authorization?.slice(7)}`),
      });
    }),
  );
  return Object.assign(state, { url });
}
