import { addDays, parts } from "./dates.js";

const BASIC_DAYS = 25;
const STANDARD_WEEK = 37.5;
const APPRENTICE_DAYS = 28;

function serviceDays(started, year) {
  const years = year - parts(started)[0] - (started.endsWith("-01-01") ? 0 : 1);
  return Math.min(6, Math.floor(Math.max(0, years) / 3));
}

function yearlyDays(employee, year) {
  const days = employee.apprentice ? APPRENTICE_DAYS : BASIC_DAYS + serviceDays(employee.started, year);
  return (days + (employee.nights ? 1 : 0)) * Math.min(employee.weeklyHours, STANDARD_WEEK) / STANDARD_WEEK;
}

function monthsCredited(started, asOf) {
  const [year, month] = parts(asOf);
  const [startYear, startMonth, startDay] = parts(started);
  const last = parts(addDays(asOf, 1))[2] === 1 ? month : month - 1;
  const first = startYear < year ? 1 : startMonth + (startDay <= 15 ? 0 : 1);
  return Math.max(0, last - first + 1);
}

/**
 * The days built up in the leave year of `asOf`, by the end of that day, which is never before `started`.
 * employee: {started, weeklyHours, nights?, apprentice?}
 */
export function accrued(employee, asOf) {
  const days = yearlyDays(employee, parts(asOf)[0]) * monthsCredited(employee.started, asOf) / 12;
  return Math.max(0, Math.ceil(days * 2 - 1e-9)) / 2;
}
