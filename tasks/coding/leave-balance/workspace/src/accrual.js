import { addDays, parts } from "./dates.js";

const BASIC_DAYS = 25;
const STANDARD_WEEK = 40;

function serviceDays(started, year) {
  const years = year - parts(started)[0];
  return Math.min(4, Math.floor(years / 3));
}

function yearlyDays(employee, year) {
  const days = BASIC_DAYS + serviceDays(employee.started, year);
  return days * employee.weeklyHours / STANDARD_WEEK + (employee.nights ? 2 : 0);
}

function monthsCredited(started, asOf) {
  const [year, month] = parts(asOf);
  const [startYear, startMonth, startDay] = parts(started);
  const last = parts(addDays(asOf, 1))[2] === 1 ? month : month - 1;
  const first = startYear < year ? 1 : startMonth + (startDay < 10 ? 0 : 1);
  return last - first + 1;
}

/**
 * The days built up in the leave year of `asOf`, by the end of that day, which is never before `started`.
 * employee: {started, weeklyHours, nights?, apprentice?}
 */
export function accrued(employee, asOf) {
  const days = yearlyDays(employee, parts(asOf)[0]) * monthsCredited(employee.started, asOf) / 12;
  return Math.round(days * 2) / 2;
}
