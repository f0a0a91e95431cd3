/** What a secret file is, for every view that a model gets. Some are known by their path, and others by what they hold. */
import { some } from "../text/format.ts";
import { digestOf, sizeOf } from "./contents.ts";
import type { FileData } from "./file_data.ts";
import { fileOf, type Files, matchesGlob, textOf } from "./files.ts";

/** Matches a path that ends in one of `names`, in any letter case, or in a backup of one. */
function endingIn(...names: RegExp[]): RegExp {
  const choices = names.map(({ source }) => source).join("|");
  return new RegExp(`(^|/)(${choices})(~|\\.(bak|backup|old|orig|save|swp))?$`, "i");
}

const STAGE = /(local|dev|development|test|testing|stage|staging|prod|production|secrets?)/.source;
const ENV_FILES = [
  /[.#]?\.env(rc)?([._\d#-][^/]*)?/,
  new RegExp(`[^/]+\\.env(\\.${STAGE})*`),
  new RegExp(`env(\\.${STAGE})+`),
  /\.flaskenv|\.dev\.vars(\.[^/]+)?|\.secrets/,
  // A folder of them. What a virtual environment of that name holds is not meant.
  /\.env(s|\.[^/]+)?\/(?!(bin|scripts|lib|lib64|include|share|etc)\/|(pyvenv\.cfg|lib64|\.gitignore|cachedir\.tag)$).+/,
];
const LOGIN_FILES = [
  /[._]netrc|\.(pypirc|git-credentials|pgpass|my\.cnf|htpasswd|vault-token|dockercfg|credentials\.json)/,
  /\.docker\/config\.json|\.(cargo|gem)\/credentials(\.toml)?|gh\/hosts\.yml|\.codex\/auth\.json/,
];
const KEY_FILES = [
  /id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]*)?/,
  /[^/]*\.(p12|pfx|ppk|jks|keystore)/,
  /\.gnupg\/.+/,
];
const CLOUD_FILES = [
  /\.aws\/(credentials|(sso|cli)\/cache\/.+)|\.s3cfg|\.boto/,
  /\.azure\/[^/]*(token|principal)[^/]*/,
  /\.config\/gcloud\/.+|application_default_credentials\.json|client_secret[^/]*\.json/,
  /\.kube\/config|([^/]*\.)?kubeconfig/,
  /[^/]*\.tfstate|\.terraformrc|credentials\.tfrc\.json/,
];
const ALWAYS_SECRET = endingIn(...ENV_FILES, ...LOGIN_FILES, ...KEY_FILES, ...CLOUD_FILES);

/** Templates, type declarations, and the settings that Go ships with. */
const NEVER_SECRET = endingIn(
  /([^/]*[._-])?(example|sample|template)(\.env|\.json|\.ya?ml|\.toml)?/,
  /[^/]*\.(dist|tmpl|tpl|schema|d\.ts)|go\.env/,
);

/** An install needs these, and most hold no credential. Each setting has a line of its own. */
const INSTALL_SETTINGS = endingIn(/\.npmrc|\.yarnrc(\.yml)?|\.?bunfig\.toml|pip\.(conf|ini)|\.condarc/);
const OTHER_SETTINGS = endingIn(
  /\.?(credentials|secrets?)\.(json|ya?ml|toml|ini)|credentials/,
  /[^/]*\.tfvars(\.json)?|\.aws\/config|\.git\/config/,
);
/** These endings are also those of certificates and public keys. */
const KEY_OR_CERTIFICATE = endingIn(/[^/]*\.(pem|key|p8)/);
/** A key may have any name, such as deploy_key, or project-4f2a.json for a service account. */
const KEY_BY_ANY_NAME = endingIn(/\.?[^/.]+|[^/]*\.(asc|priv|txt)|(?!package\.json)[^/]*\.json/);

const MAX_KEY_BYTES = 16 * 1024;
const MAX_SETTINGS_BYTES = 4 * 1024 * 1024;

export interface ContentTest {
  /** A larger file is of another kind, and is not read. */
  readonly maxBytes: number;
  isSecret(text: string): boolean;
}

export function isSecretPath(path: string): boolean {
  return ALWAYS_SECRET.test(path) && !NEVER_SECRET.test(path);
}

/** For a file whose path alone does not decide. */
export function contentTestFor(path: string): ContentTest | undefined {
  if (NEVER_SECRET.test(path)) return undefined;
  if (INSTALL_SETTINGS.test(path) || OTHER_SETTINGS.test(path)) {
    return { maxBytes: MAX_SETTINGS_BYTES, isSecret: (text) => isPrivateKey(text) || lines(text).some(hasCredential) };
  }
  if (KEY_OR_CERTIFICATE.test(path)) return { maxBytes: MAX_SETTINGS_BYTES, isSecret: (text) => !isPublic(text) };
  return KEY_BY_ANY_NAME.test(path) ? { maxBytes: MAX_KEY_BYTES, isSecret: isPrivateKey } : undefined;
}

/** `size` and `text` are called only if the path does not decide. */
export function isSecretFile(path: string, file: { size(): number; text(): string }): boolean {
  if (isSecretPath(path)) return true;
  const test = contentTestFor(path);
  return !!test && file.size() <= test.maxBytes && test.isSecret(file.text());
}

export function holdsSecret(path: string, file: FileData): boolean {
  return isSecretFile(path, { size: () => sizeOf(file), text: () => textOf(file) });
}

/**
 * `files` without the secret ones and their copies, since a link to a file is read as a copy of it. A file such as
 * .npmrc loses only the lines with a credential. `allowed` has the globs of those that stay.
 */
export function withoutSecrets(files: Files, allowed: readonly string[] = []): { files: Files; leftOut: string[] } {
  const closed = [...files].filter(([path]) => !matchesGlob(path, allowed));
  const secrets = closed.filter(([path, file]) => holdsSecret(path, file));
  if (secrets.length === 0) return { files, leftOut: [] };

  const contents = secrets.map(([, file]) => file).filter((file) => textOf(file).trim() !== "");
  const sizes = new Set(contents.map(sizeOf));
  const digests = new Set(contents.map(digestOf));
  const copies = closed.filter(([path, file]) =>
    sizes.has(sizeOf(file)) && digests.has(digestOf(file)) && !NEVER_SECRET.test(path)
  );
  const leftOut = new Map([...secrets, ...copies]);
  const kept = new Map(files);
  for (const [path, file] of leftOut) {
    if (INSTALL_SETTINGS.test(path)) kept.set(path, withoutCredentialLines(file));
    else kept.delete(path);
  }
  return { files: kept, leftOut: [...leftOut.keys()].sort() };
}

/** What the user is told. `remedy` says how to let a file in. */
export function secretsNote(paths: readonly string[], remedy: string): string {
  return `Kept from the model, as secret files: ${some(paths, 10)}. To let one in, ${remedy}.`;
}

function withoutCredentialLines(file: FileData): FileData {
  return fileOf(lines(textOf(file)).filter((line) => !hasCredential(line)).join("\n"));
}

function lines(text: string): string[] {
  return text.split("\n");
}

/** Source code that only mentions such a header is no key. */
function isPrivateKey(text: string): boolean {
  return /(^|"private_key"\s*:\s*")-----BEGIN [A-Z\d ]*PRIVATE KEY/m.test(text);
}

function isPublic(text: string): boolean {
  return !text.includes("PRIVATE KEY") && (/-----BEGIN |^ssh-\w+ /.test(text) || text.trim() === "");
}

/** A name that ends like a credential's, and the start of its value. */
const NAMED_VALUE =
  /(?:token|secret|password|passwd|_pass|_auth|authident|authorization|key|key_id|credentials?)(?:["']?\s*[=:]\s*["']?|"?\s+")([^\s"',]*)/gi;
/** A reference to a variable, the start of a section, or a switch. */
const NO_CREDENTIAL = /^($|\$[{(A-Z]|[<{[]|(true|false|null)$)/;
const LOGIN_IN_ADDRESS = /:\/\/([^\s/@]+)@/g;

/** Some registries take their token as a part of the address. */
function hasCredential(line: string): boolean {
  const values = [...line.matchAll(NAMED_VALUE)].map(([, value]) => value!);
  const logins = [...line.matchAll(LOGIN_IN_ADDRESS)].map(([, login]) => login!).filter((login) => login !== "git");
  const passwords = logins.map((login) => login.slice(login.indexOf(":") + 1));
  const addressParts = line.includes("://") ? line.split("/").slice(3) : [];
  return [...values, ...passwords].some((value) => !NO_CREDENTIAL.test(value)) || addressParts.some(looksRandom);
}

function looksRandom(word: string): boolean {
  return /^[\w-]{16,}$/.test(word) && [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(word));
}
