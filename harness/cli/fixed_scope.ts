/** The permissions that every command starts with, in every install. A launcher adds what grants.ts gives. */
import { BACKENDS } from "../models/backends.ts";

const backends = Object.values(BACKENDS);
const backendUrls = backends.flatMap(({ baseUrl, simulated }) => baseUrl && !simulated ? [new URL(baseUrl)] : []);

export const FIXED_SCOPE = {
  read: ["."],
  write: ["."],
  net: [
    ...new Set([
      ...backendUrls.map(({ hostname }) => hostname),
      ...["en.wikipedia.org", "zh.wikipedia.org"],
      ...["localhost", "127.0.0.1", "[::1]"],
    ]),
  ],
  run: ["bwrap", "docker", "podman", "git", "sh"],
  env: [
    // Our own.
    ...["HARNESSLAB_ALLOW", "HARNESSLAB_BACKEND"],
    ...backends.flatMap(({ env }) => env ? [`${env}_API_KEY`, `${env}_BASE_URL`, `${env}_MODEL`] : []),
    // For the programs above.
    ...["PATH", "HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "GIT_CONFIG_GLOBAL"],
    ...["DOCKER_HOST", "CONTAINER_HOST", "CONTAINERS_CONF"],
    // Where other agents keep their logs and hooks.
    ...["USERPROFILE", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"],
    ...["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "QWEN_HOME", "QWEN_RUNTIME_DIR"],
    // Proxies and certificates.
    ...["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy"],
    ...["DENO_CERT", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"],
    "DENO_TLS_CA_STORE",
  ],
};

const V8_FLAGS = [
  // A heap that grows slowly trades a little time for about 90 MiB.
  "--max-semi-space-size=4",
  "--heap-growing-percent=50",
  // Collecting short-lived objects on one thread takes less CPU.
  "--no-parallel-scavenge",
];

/** Deno's flags for that scope, and then those in `allowed`, which is a value of HARNESSLAB_ALLOW. */
export function scopeFlags(allowed = ""): string[] {
  return [
    `--v8-flags=${V8_FLAGS.join()}`,
    ...Object.entries(FIXED_SCOPE).map(([name, items]) => `--allow-${name}=${items.join()}`),
    ...allowed.split(/\s+/).filter(Boolean),
  ];
}
