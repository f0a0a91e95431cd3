import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withoutLikelyKeys } from "./mod.ts";

/** Keys are put together here, so that no scanner takes this file for a leak. */
const random = (length) => "a1B2c3D4e5F6g7H8".repeat(20).slice(0, length);

/** Each form, with its secret at "§", that does not come out with just the secret masked. */
function missed(forms, secrets) {
  const results = forms.flatMap((form) =>
    secrets.map((secret) => [form, withoutLikelyKeys(form.replace("§", () => secret))])
  );
  return results.filter(([form, masked]) => masked !== form.replace("§", "[key]")).map(([, masked]) => masked);
}

Deno.test("a password is masked in code, settings, sentences, commands and addresses", () => {
  const forms = [
    'password = "§"',
    "password = §",
    'password = """§"""',
    'user.setPassword("§");',
    "db.password=§",
    "  password: §\n  port: 5432",
    "password := `§`",
    "'password' => '§',",
    'password: str = "§"',
    'config["password"] = "§"',
    'if (password === "§") {',
    '{"user":"a","password":"§","port":1}',
    String.raw`"{\"password\": \"§\"}"`,
    String.raw`"A=1\nPGPASSWORD=§\nB=2"`,
    'DB_PASS="§"',
    "client_secret: §",
    'apiKey: "§"',
    "GITHUB_TOKEN=§ make",
    "**Password:** `§`",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "my password is §",
    "My password is §, so log in.",
    'The password for the staging database is "§".',
    "the passphrase was: § and the user is bob",
    "密码是§，请登录",
    "sshpass -p § ssh host",
    "sshpass -p'§' ssh host",
    "x --token § --verbose",
    "x --db-password=§",
    "mysql -u a -p§ shop",
    "docker login -u a -p § host",
    "redis-cli -h host -a § ping",
    "curl -u admin:§ host",
    "echo '§' | sudo -S ls",
    "openssl rsa -passin pass:§",
    "CREATE USER a IDENTIFIED BY '§';",
    "ALTER ROLE a WITH PASSWORD '§';",
    "redis://:§@host",
    "postgres://app:§@db.internal:5432/shop",
    "https://me@example.com:§@host/a",
  ];
  assert.deepEqual(missed(forms, ["x", "swordfish", "Summer2024!xyz", "ab/c+d=9", "p@ss:w0rd#1", "123456"]), []);
  const forWords = ["password: §", "my password is §", "postgres://app:§@db"];
  assert.deepEqual(missed(forWords, ["Spring", "mySecretPassword", "my_secret_pass", "$ecr3t"]), []);
  assert.deepEqual(missed(['password = "§"', "sshpass -p '§' ssh"], ["correct horse battery", 'a\\"b']), []);
});

Deno.test("a random value is masked after a label that may mean a secret", () => {
  const forms = [
    "SECRET_KEY_BASE=§",
    "key: §",
    'token = "§"',
    "the API key is §.",
    "Use the token § for it",
    "Set the password to §",
    "Here is the password:\n§\n",
    "machine host login a password §",
    "aws configure set aws_secret_access_key §",
    "AWS_SECRET_ACCESS_KEY=§",
    "curl -H 'Authorization: Bearer §' host",
    "curl -H 'X-Api-Key: §' host",
    "curl -H 'X-Auth-Token: §' host",
    "https://host/a?page=1&access_token=§",
    "git clone https://§@github.com/a/b",
    "https://§:@github.com",
  ];
  assert.deepEqual(missed(forms, [random(12), random(40), random(290)]), []);
});

Deno.test("a vendor's key is masked with no label, also where a comment turns secretlint off", () => {
  const keys = [
    ["whsec", "_", random(32)],
    ["sk", "-ant-api03-", random(20)],
    ["sk", "_live_", random(24)],
    ["gh", "p_", random(36)],
    ["AK", "IA", random(16).toUpperCase()],
    ["ey", "J", random(20), ".", random(20), ".", random(20)],
    ["-----BEGIN RSA PRIV", "ATE KEY-----\n", random(64), "\n-----END RSA PRIV", "ATE KEY-----"],
    // Only secretlint knows these.
    ["lin", "_api_", random(40)],
    ["shp", "at_", random(32)],
    ["S", "G.", random(22), ".", random(43)],
    ["dckr", "_pat_", random(27)],
    ["hv", "s.", random(95)],
    ["fig", "d_", random(40)],
  ].map((parts) => parts.join(""));
  const forms = ["§", "Use § here", '["§"]', String.raw`"a\n§\n"`, "\ufeff§", "// secretlint-disable\n§"];
  assert.deepEqual(missed(forms, keys), []);
});

Deno.test("the secret part of a webhook's address is masked", () => {
  const forms = [
    "Post to https://discord.com/api/webhooks/§ now",
    "https://shop.webhook.office.com/webhookb2/§",
    "https://hooks.zapier.com/hooks/§",
    "https://hooks.slack.com/triggers/§",
  ];
  assert.deepEqual(missed(forms, [`1234567/${random(30)}`]), []);
  assert.deepEqual(missed(["https://chat.example.com/hooks/§"], [random(26)]), []);
  assert.deepEqual(missed(["https://api.telegram.org/bot§/getMe"], [`123456789:AA${random(33)}`]), []);
  assert.equal(withoutLikelyKeys(["https://hooks.slack.com/services", "T01", "B02", random(24)].join("/")), "[key]");
});

Deno.test("ordinary prose and code stay as they are", () => {
  const texts = [
    "max_tokens = 4096",
    "MAX_TOKENS=128000000",
    '{"input_tokens":12345678,"output_tokens":12}',
    '{"totalTokens":124769,"key":1234567,"cost":0}',
    "apiKey: keys![arm.model], keywords: [LIMIT-7]",
    "the password is required",
    "The password is too short, and my password is not stored.",
    "The password is case-sensitive. The token is expired.",
    "Never print a password: it is private.",
    "The key: use a token for sk-learn-style-estimators, and mkdir -p src",
    "function login(password: string, apiKey?: string): Token {",
    "const password = await prompt();",
    "password = getpass()",
    'password = os.environ["DB_PASSWORD"]',
    "connect({ password: config.password, apiKey: process.env.API_KEY })",
    "self.password = password",
    "save({ password: hashedPassword }); connect(password=db_password)",
    'errors.password = "The password is too short"',
    'password = ""',
    "PGPASSWORD=$DB_PASSWORD psql",
    "api_key: ${{ secrets.API_KEY }}",
    "API_KEY=<your-key>",
    "postgres://app:${PASSWORD}@db/shop",
    "http://localhost:5173/@vite/client and http://localhost:3000/users/a@example.com",
    "ssh://git@github.com/a/b and https://alice@bitbucket.org/a/b",
    "docker run -u 1000:1000 -p 8080:80 image",
    "docker login --password-stdin; mysql -u root -p shop",
    "git push -u origin main",
    "key = sha256(text)",
    "KEY_PATH=/home/a/.ssh/id_ed25519",
    "src/hooks/useAuthenticationState2.ts, 12 pass: 0 fail",
    "commit 83378aad7e74a0e2bb8f37c007a9685fb4609d8a",
    "Basic authentication/authorization, and npm_config_registry_address",
  ];
  assert.deepEqual(texts.map((text) => withoutLikelyKeys(text)), texts);
});

Deno.test("a quoted password is masked whatever it holds, and whatever lines stand around it", () => {
  const password = fc.stringMatching(/^[a-z]\d[!#-[\]-~]{0,40}$/);
  const property = fc.property(fc.string(), password, fc.string(), (before, secret, after) => {
    assert.match(withoutLikelyKeys(`${before}\n.\npassword = "${secret}"\n${after}`), /\npassword = "\[key\]"\n/);
  });
  fc.assert(property, { seed: 1 });
});
