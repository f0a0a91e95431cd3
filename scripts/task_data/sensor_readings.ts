/** A month of two maintenance logs. Generated entries are routine, or concern instruments that are not in the export. */
import { type Dice, dice } from "./seeded.ts";

/** The entries that bear on the readings: one a line, after the day of the month on which it was written. */
const ROUNDS = `
4 Found T2 lying in the water tray under its bench. The camera shows a trolley knocking it off at 09:00 yesterday. Dried it and had it back on its hook at 15:00 today. Everything in between is the temperature of a puddle and is no use to anyone.
8 The sun shield over the temperature sensor in the propagation tunnel blew off at 10:00 this morning, and the bare probe is cooking. No spare in the store. Its figures are worthless until a new shield is on.
12 The part that we have been waiting for since the wind on the 8th came with the early van. It was fitted in the propagation tunnel at 08:00, and the temperature figures there can be believed again from then.
15 T7 was some ten degrees above its usual level for the whole of yesterday, the 14th. I cannot see how a store could get that warm, so I suspect the cable. Throw away that day for this sensor.
18 Borrowed T1 to show the apprentices how the radio pairing works. It sat on the office desk, still transmitting, from 13:00 until I hung it up again at 17:00. Those hours say nothing about the glasshouse.
21 The mystery of the warm day in the seed store is solved: a contractor had a fan heater running there to dry plaster. The sensor was telling the truth, so I take back what I wrote on the 15th, and those figures stay in.
23 Going through the key book, I see that I got a time wrong in my entry about the apprentices' lesson. I took the sensor down two hours earlier than I wrote. The time at which it went back is right.
25 The forklift caught the temperature sensor in the packing shed at 06:00 today. It goes on sending numbers that look sensible, but the tip is crushed and none of them can be relied on. There will be no replacement before April.
28 Glasshouse B was steam cleaned today from 07:00 until noon. Both of its temperature sensors were sealed in bags for that time, so leave out whatever they sent. They were fine as soon as the bags came off.`;
const WORKSHOP = `
3 Took the reference thermometer out to T3. The sensor shows 0.6 of a degree more than the true temperature, and by the look of the history has done so since the winter. It cannot be trimmed, so the whole of March will need putting right afterwards.
6 A quick comparison suggests that the sensor at the north end of Glasshouse A is half a degree under the truth. Plan on adding that to its figures for the month, unless a second look says otherwise.
11 The cold room seems to be at about forty degrees, which alarmed the growers. It is not: the update that was pushed to its temperature sensor at noon yesterday switched the unit to Fahrenheit. The figures are good once converted. Have asked the supplier how to undo it.
13 The supplier rang back with the menu code for the cold room, and that sensor has been talking Celsius again since 09:00 today. Nothing else about it needed attention.
16 Repeated the comparison of the 6th, this time giving the reference long enough to settle. The two agree exactly. The mistake was mine, and no adjustment is wanted for that sensor on any day.
20 Put a new probe on T4 at 10:00 today, and it is spot on. The old one went into the bath afterwards and came out 1.2 degrees too cold, a steady error that goes back to before the start of the month.
24 Since its restart at 00:00 on the 22nd, T5 has been leaving out the decimal point, so that 18.5 degrees arrives as 185. Nothing is lost, it only needs scaling back. The fix will not be installed until April.
27 While filing the sheet for the check of the 3rd, on the east side of Glasshouse B, I found that I had subtracted wrongly. The error is in the direction that I said, but its size is 0.4. Use that for all of March.`;

const PLACES =
  "Glasshouse A|Glasshouse B|the propagation tunnel|the cold room|the seed store|the packing shed|the boiler house";
const one = (d: Dice, choices: string): string => d.pick(choices.split("|"));

/** An instrument whose readings are not in the export. */
function stranger(d: Dice): string {
  const kind = one(d, "humidity probe|light meter|CO2 monitor|soil moisture probe|water flow meter");
  return d.int(0, 2) === 0 ? `T${d.int(11, 29)} at the orchard site` : `the ${kind} in ${one(d, PLACES)}`;
}

function round(d: Dice, day: number): string {
  // Only a sensor that has no fault on this day may be called undisturbed.
  const sound = day === 28 ? "T6" : one(d, "T3|T4|T6");
  const [from, to] = [`${String(d.int(6, 11)).padStart(2, "0")}:00`, `${d.int(12, 17)}:00`];
  const [other, place] = [stranger(d), one(d, PLACES)];
  const fault = one(d, "water in the housing|a chewed cable|a loose bracket|a nest of earwigs|a flat battery");
  const drop = one(d, "are no use to anyone|should be left out|cannot be relied on|had better be thrown away");
  const work = one(d, "Staff were moving trolleys|The gutters were being cleared|An electrician was at work");
  const chore = one(
    d,
    "Wiped the housing|Tightened the bracket|Tidied the cable|Renewed the label|Cut back the growth",
  );
  const after = one(
    d,
    "Told the duty grower.|Will look again next week.|Put it on the whiteboard.|No parts were needed.",
  );
  const text = d.pick([
    `Trouble with ${other}, which turned out to be ${fault}. Its figures from ${from} to ${to} today ${drop}.`,
    `Took down ${other} at ${from} because of ${fault}, and had it back at ${to}. The readings in between ${drop}.`,
    `${work} near ${sound} from ${from} until ${to}, and I was asked whether to throw those hours away. The sensor was not disturbed, so there is no call to.`,
    `${chore} at ${sound} on the ${from} round. It took ${
      d.int(3, 15)
    } minutes and made no difference to what it sends.`,
    `A grower thought that ${other} looked wrong around ${to}. Watched it for ${
      d.int(10, 40)
    } minutes and found nothing amiss, so its figures stay in.`,
    `The door of ${place} was sticking again at ${from}. Eased the runner and greased it. That job did not involve any of the instruments there.`,
  ]);
  return `${text} ${after}`;
}

function job(d: Dice): string {
  const [other, ours] = [stranger(d), `T${d.int(1, 8)}`];
  const [size, way] = [(d.int(2, 19) / 10).toFixed(1), one(d, "above|below|over|under")];
  const error = `${size} ${other.startsWith("T") ? "degrees" : "per cent"} ${way} the reference`;
  const span = one(d, "for the whole of March|from the start of the month until today|from today onwards");
  const item = one(d, "battery|aerial|cable gland|mounting clip|lid seal|desiccant pack");
  const after = one(
    d,
    "The sheet is in the binder.|Stores have been told.|Job card closed.|The head grower has a copy.",
  );
  const text = d.pick([
    `Checked ${other} at ${
      d.int(3, 6)
    } points. It sits ${error}, steadily enough to be corrected. Allow for that ${span}.`,
    `The supplier's certificate came for ${other}, and puts it ${error}. Its figures will need putting right ${span}.`,
    `Changed the ${item} on ${ours} at ${
      d.int(10, 16)
    }:00, in between two transmissions. That has no bearing on its accuracy, one way or the other.`,
    `Spare probe S${d.int(30, 79)} spent ${
      d.int(2, 6)
    } hours in the bath and came out ${size} degrees ${way} the truth. It has never been in service, and goes back on the shelf with a tag.`,
    `The clock in ${ours} was compared with the base station and is within ${d.int(2, 9)} seconds. Signal strength is ${
      d.int(61, 94)
    } per cent. Its time stamps need no adjustment.`,
    `An update to ${other} changed the way that it shows its units on the display. Set it back at ${
      d.int(10, 16)
    }:00. What it sent to the base station was never affected.`,
  ]);
  return `${text} ${after}`;
}

function log(folder: string, title: string, decisive: string, entry: (d: Dice, day: number) => string): string[][] {
  const d = dice(`sensor-readings ${folder}`);
  const days = Array.from({ length: 30 }, (_, index) => {
    const day = index + 1;
    const entries = decisive.split("\n").filter((line) => parseInt(line) === day).map((x) => x.replace(/^\d+ /, ""));
    while (entries.join("").length < 660) entries.push(entry(d, day));
    return `## ${day} March 2026\n\n${d.shuffle(entries).join("\n\n")}\n`;
  });
  return [1, 2, 3].map((part) => [
    `coding/sensor-readings/workspace/notes/${folder}/march-${part}.md`,
    [`# ${title}, part ${part} of 3\n`, ...days.slice(part * 10 - 10, part * 10)].join("\n"),
  ]);
}

export function files(): Record<string, string> {
  return Object.fromEntries([
    ...log("rounds", "Maintenance rounds", ROUNDS, round),
    ...log("workshop", "Instrument workshop log", WORKSHOP, job),
  ]);
}
