/** Our own traces: an episode's, that of `record`, and a conversation of `agent`. */
import { isMapping } from "../../input/mappings.ts";
import { BACKENDS } from "../../models/backends.ts";
import type { TraceHeader } from "../events.ts";
import { Recorder } from "../recorder.ts";
import { TraceDecoder } from "../trace.ts";
import type { Trajectory } from "../trajectory.ts";
import { DamagedRecord, fieldsOf } from "./fields.ts";
import type { LogFormat } from "./format.ts";
import { type LogBuilder, UNKNOWN_MODEL } from "./log_builder.ts";

export const harnesslab: LogFormat = {
  recognises: ({ type, nonce, models, purpose, reply }) =>
    (type === "episode" && typeof nonce === "string") || (type === "models" && isMapping(models)) ||
    (type === "call" && typeof purpose === "string" && "usage" in fieldsOf(reply)),
  reader(log) {
    const decoder = new TraceDecoder(undefined);
    const recorder = new Recorder({ defaultModel: UNKNOWN_MODEL });
    let header: TraceHeader | undefined;
    return {
      read(record) {
        try {
          const event = decoder.decode(record, "");
          if (event.type === "episode") header = event;
          recorder.add(event);
        } catch (error) {
          throw new DamagedRecord("is no event of a trace that this harnesslab reads", { cause: error });
        }
        return true;
      },
      finish: () => addRecorded(log, { trajectory: recorder.trajectory, header }),
    };
  },
};

/** A resumed or regraded episode starts with the calls of the earlier one, and has its nonce. */
function addRecorded(
  log: LogBuilder,
  { trajectory, header }: { trajectory: Trajectory; header?: TraceHeader | undefined },
): void {
  Object.assign(log.trajectory, trajectory);
  log.isSimulated = header?.simulated ??
    Object.values(trajectory.models).some(({ backend }) => BACKENDS[backend]?.simulated);
  const episode = header && `${header.nonce} ${header.task} ${header.arm} ${header.run}`;
  for (const [index, call] of trajectory.calls.entries()) {
    const origin = episode ?? call.at;
    if (origin) log.identify(call, `harnesslab ${origin} ${index} ${JSON.stringify(call.reply?.usage)}`);
  }
  for (const rewrite of episode ? trajectory.rewrites : []) {
    log.identify(rewrite, `harnesslab ${episode} ${rewrite.calls} ${rewrite.after.join()}`);
  }
}
