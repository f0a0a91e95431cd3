import assert from "node:assert/strict";
import { PRIVATE_KEY } from "../testing/secrets.ts";
import { fileOf, filesOf, textOf } from "./files.ts";
import { holdsSecret, withoutSecrets } from "./secret_files.ts";

const CERTIFICATE = "# Issuer: A\n-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
const secretAmong = (paths, text) => paths.filter((path) => holdsSecret(path, fileOf(text)));
const words = (text) => text.trim().split(/\s+/);

Deno.test("the usual secret files are known by their path, in any folder and any letter case", () => {
  const paths = words(`
    .env .env.local .env.production.local .env-prod .env_old .env2 .env~ #.env# prod.env prod.env.bak app.env.local
    env.production .envrc .envrc.local .flaskenv .dev.vars .env.example.local .env/production .envs/.prod/.django
    .pypirc .netrc _netrc .git-credentials .pgpass .docker/config.json .cargo/credentials.toml .config/gh/hosts.yml
    id_rsa .ssh/id_ed25519_work store.p12 release.keystore .aws/credentials .aws/sso/cache/1.json .kube/config
    .config/gcloud/credentials.db client_secret_1.json terraform.tfstate.backup .azure/msal_token_cache.json`)
    .flatMap((path) => [path, `a/b/${path}`, path.toUpperCase()]);
  assert.deepEqual(secretAmong(paths, "anything"), paths);
});

Deno.test("source, templates and a virtual environment named .env are no secret files", () => {
  const paths = words(`
    env.ts env.py env.test.ts vite-env.d.ts .env.d.ts jest.env.js src/env/index.ts environment.yml .environment bin/env
    .envoy.yaml go.env dotenv/main.js .env.example .env.local.sample .env-template .env.dist example.env prod.sample.env
    .env/pyvenv.cfg .env/bin/activate .env/lib/python3.11/site-packages/a.py secrets.py credentials.ts id_rsa.pub
    secrets.example.yaml .aws/task-definition.json .azure/pipelines.yml keystore.go locales/en/auth.json`);
  assert.deepEqual(secretAmong(paths, `API_KEY=abc\nheader = "${PRIVATE_KEY}`), []);
});

Deno.test("a private key is secret by any name, and a certificate is not", () => {
  const keys = words("server.pem tls.key AuthKey_1.p8 deploy_key .ssh/work signing.asc key.txt");
  for (const text of [PRIVATE_KEY, `\uFEFF${PRIVATE_KEY.replaceAll("\n", "\r\n")}`, CERTIFICATE + PRIVATE_KEY]) {
    assert.deepEqual(secretAmong(keys, text), keys);
  }
  assert.deepEqual(secretAmong([...keys, "certifi/cacert.pem"], CERTIFICATE.repeat(4000)), []);
  assert.ok(holdsSecret("config/master.key", fileOf("3f9a0c")));
  assert.ok(
    holdsSecret("shop-4f2a.json", fileOf(JSON.stringify({ type: "service_account", private_key: PRIVATE_KEY }))),
  );
});

Deno.test("an install's settings are secret only with a credential, and lose only that line", () => {
  const settings = [
    "legacy-peer-deps=true",
    "always-auth=true",
    "auth-type=legacy",
    "init-author-name=Ann",
    "@shop:registry=https://npm.example.com/api/npm/npm-virtual-repository/",
    "//npm.example.com/:_authToken=${NPM_TOKEN}",
    "proxy=http://ann:${PASSWORD}@proxy.example.com",
  ].join("\r\n");
  assert.deepEqual(withoutSecrets(filesOf({ ".npmrc": settings })).leftOut, []);
  const credentials = [
    "//npm.example.com/:_authToken=abc",
    "# _auth = YTpi",
    '//npm.example.com/:_password="$3cret"',
    "API_KEY=abc",
    "  npmAuthToken: abc",
    '"//npm.example.com/:_authToken" "abc"',
    "index-url = https://ann:abc@pypi.example.com/simple",
    "registry=https://npm.example.com/Zx81kQpL0aB7mN4c/shop/",
  ];
  for (const line of credentials) {
    const { files, leftOut } = withoutSecrets(filesOf({ ".npmrc": `${line}\r\n${settings}` }));
    assert.deepEqual([leftOut, textOf(files.get(".npmrc"))], [[".npmrc"], settings], line);
  }
});

Deno.test("a secret file's copies go with it, but not a template, an empty file, or what the user lets in", () => {
  const all = filesOf({
    ".env": "A=1",
    "linked.conf": "A=1",
    ".env.example": "A=1",
    "empty.env": "",
    "__init__.py": "",
    "tests/fake.env": "B=2",
  });
  const { files, leftOut } = withoutSecrets(all, ["tests/**"]);
  assert.deepEqual(leftOut, [".env", "empty.env", "linked.conf"]);
  assert.deepEqual([...files.keys()], [".env.example", "__init__.py", "tests/fake.env"]);
});
