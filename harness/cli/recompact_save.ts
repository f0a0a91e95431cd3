/** `recompact --save`: cases as files that a user can edit and commit. */
import { join } from "node:path";
import { isUserTurn } from "../agent/messages.ts";
import { analyse } from "../analysis/conversation.ts";
import { type CutConversation, historyAt } from "../compaction/cases/case.ts";
import { caseFileText } from "../compaction/cases/case_file.ts";
import { cutConversation, cutsBefore } from "../compaction/cases/cut_log.ts";
import { type CaseSource, nameFor } from "../compaction/cases/find_cases.ts";
import { maskedCases } from "../compaction/cases/masking.ts";
import { UsageError } from "../input/errors.ts";
import { textsToFollow } from "../rules/user_words.ts";
import { statOf } from "../sandbox/files.ts";
import { PRIVATE_FILE } from "../sandbox/private_files.ts";
import { plural } from "../text/format.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { otherLogs, readLogs } from "../trajectory/sources/read.ts";
import { tell } from "./output.ts";

type Named = Pick<CaseSource, "name" | "load">;

/** A file that is there may have been edited, so it stays. */
export async function saveCases(sources: readonly Named[], folder: string): Promise<void> {
  if (statOf(folder)?.isFile) throw new UsageError(`${folder} is a file. Give --save a folder`);
  Deno.mkdirSync(folder, { recursive: true });
  let saved = 0;
  for (const { name, load } of sources) {
    const path = join(folder, `${name}.case.yaml`);
    if (statOf(path)) {
      tell(`${path} is there already, and stays as it is.`);
      continue;
    }
    Deno.writeTextFileSync(path, caseFileText(maskedCases(withInstructions(await load()))), PRIVATE_FILE);
    saved++;
  }
  if (saved === 0) return;
  tell(
    `Saved ${
      plural(saved, "conversation")
    } in ${folder}. Check must_keep in each file, and read it before you commit it.`,
  );
}

function withInstructions(conversation: CutConversation): CutConversation {
  if (conversation.mustKeep.length > 0) return conversation;
  const typed = historyAt(conversation, conversation.cases.length).filter(isUserTurn);
  const found = typed.flatMap(({ content }) => textsToFollow(content, [])).filter(({ kind }) => kind === "instruction");
  return { ...conversation, mustKeep: [...new Set(found.map(({ text }) => text))] };
}

/** `number` counts from 1, among the incidents that `analyze` lists for this conversation. */
export async function incidentCase([given, other]: readonly string[], number: number): Promise<Named> {
  const [path, id] = statOf(given!) ? [given!] : given!.split(/#(?=[^#]*$)/);
  const { files } = findLogFiles([path!]);
  const [file] = files;
  if (other || !file || files.length > 1) throw new UsageError("--incident is of one conversation. Name just its log");
  for await (const read of readLogs(file, { load: "whole", others: otherLogs(files) })) {
    if (id !== undefined && !read.file.endsWith(`#${id}`)) continue;
    const { trajectory } = read.log;
    const incidents = analyse(trajectory).incidents({ rules: [], project: read.log.project });
    const incident = incidents[number - 1];
    if (!incident) throw new UsageError(`${given} has ${plural(incidents.length, "incident")}. See them with analyze`);
    const conversation = {
      ...cutConversation(trajectory, cutsBefore(trajectory, incident), read.format!),
      mustKeep: [incident.text],
    };
    return { name: `${nameFor(read.file)}-incident-${number}`, load: () => Promise.resolve(conversation) };
  }
  throw new UsageError(`${path} has no conversation ${id}`);
}
