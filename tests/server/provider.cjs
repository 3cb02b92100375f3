// An OpenID provider on loopback, from the oidc-provider package. Whoever types an address is signed in under it.
// Usage: node provider.cjs PORT REDIRECT_URL CLIENT_SECRET
const { createServer } = require("node:http");
const { pathToFileURL } = require("node:url");

const [port, redirect, secret] = process.argv.slice(2);

import(pathToFileURL(require.resolve("oidc-provider"))).then(({ default: Provider }) => {
  const provider = new Provider(`http://127.0.0.1:${port}`, {
    clients: [{ client_id: "riskboard", client_secret: secret, redirect_uris: [redirect] }],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } }, // Its pages load fonts from the internet.
    findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, email: atob(id), email_verified: true }) }),
  });
  const answer = provider.callback();

  createServer(async (request, response) => {
    const url = new URL(request.url, provider.issuer);
    if (!url.pathname.startsWith("/interaction/")) return answer(request, response);
    if (!url.searchParams.has("email")) {
      response.setHeader("content-type", "text/html");
      return response.end('<form><label>Email <input name="email"></label><button>Sign in</button></form>');
    }
    const accountId = btoa(url.searchParams.get("email"));
    const grant = new provider.Grant({ accountId, clientId: "riskboard" });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
  }).listen(port, "127.0.0.1");
});
