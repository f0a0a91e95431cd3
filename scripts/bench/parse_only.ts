/** The least that a reader of logs can do: JSON.parse on each line of each file in a folder. */
const [folder] = Deno.args as [string];
for (const { name } of Deno.readDirSync(folder)) {
  for (const line of Deno.readTextFileSync(`${folder}/${name}`).split("\n")) if (line) JSON.parse(line);
}
