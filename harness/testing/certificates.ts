import assert from "node:assert/strict";
import { folder } from "./folders.ts";

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface Authority {
  /** The authority's own certificate, as a PEM file. */
  readonly file: string;
  /** A folder that holds that certificate alone, under the name that OpenSSL looks for. */
  readonly folder: string;
  /** For localhost and 127.0.0.1. */
  readonly valid: KeyPair;
  readonly expired: KeyPair;
  readonly wrongName: KeyPair;
  /** Signed by itself, as `openssl req -x509` makes it. */
  readonly selfSigned: KeyPair;
}

const SCRIPT = `
openssl ecparam -name prime256v1 -genkey | openssl pkey -out key.pem
openssl ecparam -name prime256v1 -genkey | openssl pkey -out authority.key
mkdir trusted
openssl req -x509 -key authority.key -subj "/CN=Company $$" -out authority.pem
cp authority.pem "trusted/$(openssl x509 -hash -noout -in authority.pem).0"
openssl req -new -key key.pem -subj /CN=server -out request.pem
touch index.txt
printf '%s\\n' '[ca]' 'default_ca=test' '[test]' 'database=index.txt' 'unique_subject=no' 'new_certs_dir=.' \\
  'rand_serial=yes' 'default_md=sha256' 'policy=any' '[any]' 'commonName=supplied' > ca.cnf
sign() {
  echo "subjectAltName=$2" > names.cnf
  openssl ca -batch -notext -config ca.cnf -cert authority.pem -keyfile authority.key -extfile names.cnf \\
    -in request.pem -out "$1.pem" -startdate 20200101000000Z -enddate "$3"
}
names=DNS:localhost,IP:127.0.0.1
sign valid $names 20990101000000Z
sign expired $names 20210101000000Z
sign wrong_name DNS:other.invalid 20990101000000Z
openssl req -x509 -key key.pem -subj /CN=server -addext subjectAltName=$names -out self_signed.pem
`;

/** A new certificate authority, such as a company has, and certificates for a server. */
export function authority(): Authority {
  const cwd = folder();
  const { success, stderr } = new Deno.Command("sh", { args: ["-ec", SCRIPT], cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  const key = Deno.readTextFileSync(`${cwd}/key.pem`);
  const pair = (name: string): KeyPair => ({ cert: Deno.readTextFileSync(`${cwd}/${name}.pem`), key });
  return {
    file: `${cwd}/authority.pem`,
    folder: `${cwd}/trusted`,
    valid: pair("valid"),
    expired: pair("expired"),
    wrongName: pair("wrong_name"),
    selfSigned: pair("self_signed"),
  };
}

/** Serves `handler` on loopback, over HTTPS. Its address is `https://localhost:PORT`. */
export function httpsServer(
  keyPair: KeyPair,
  handler: () => Response = () => new Response(),
): AsyncDisposable & { readonly url: string } {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, ...keyPair }, handler);
  return { url: `https://localhost:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}
