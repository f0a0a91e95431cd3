/** Tests that need a real sandbox skip on a machine without it, and never in CI. */
import { fileURLToPath } from "node:url";
import { hostEnvironment } from "../sandbox/programs.ts";
import { folder } from "./folders.ts";

export const IN_CI = Boolean(Deno.env.get("CI"));
export const PODMAN_ENV = { CONTAINERS_CONF: fileURLToPath(new URL("containers.conf", import.meta.url)) };
Object.assign(hostEnvironment, PODMAN_ENV);

/** What `script` prints, or nothing if it fails. */
export function sh(script: string, cwd?: string): string | undefined {
  const { success, stdout } = new Deno.Command("sh", { args: ["-c", script], env: PODMAN_ENV, ...cwd && { cwd } })
    .outputSync();
  return success ? new TextDecoder().decode(stdout) : undefined;
}

const lacks = (probe: string): boolean => !IN_CI && sh(probe) === undefined;
export const noBubblewrap = (needs = "true"): boolean =>
  lacks(`bwrap --unshare-all --ro-bind / / --dev /dev --tmpfs /tmp env PATH=/usr/bin:/bin ${needs}`);
export const noPodman = (): boolean => lacks("podman --version && ! ldd /bin/busybox && /bin/busybox true");

/** An image of a static BusyBox, made here because the tests download nothing. */
export function testImage(): string {
  const name = "localhost/harnesslab-test:1";
  const make =
    `mkdir bin tmp && cp /bin/busybox bin && for name in $(bin/busybox --list); do ln -s busybox bin/$name; done;
    tar c . | podman import --change 'ENV PATH=/bin' - ${name}`;
  if (sh(`podman image exists ${name} || { ${make}; }`, folder()) === undefined) {
    throw new Error("Cannot make the test image");
  }
  return name;
}
