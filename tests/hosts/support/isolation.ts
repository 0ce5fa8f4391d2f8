import { readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";

/** Throws unless `isolate.sh` has put this process in a namespace that has only loopback. */
export function requireIsolation(): void {
  const outer = process.env.OUTER_NETWORK;
  const isApart = outer !== undefined && outer !== readlinkSync("/proc/self/ns/net");
  if (!isApart || Object.keys(networkInterfaces()).join() !== "lo") {
    throw new Error(
      "A host is started only in a loopback-only network namespace: use tests/hosts/isolate.sh",
    );
  }
}
