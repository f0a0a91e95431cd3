import { roomById } from "./rooms.js";
import { weekdayOf } from "./time.js";

/** When a room can be used on a date, or null. */
export function openingHours(roomId, date) {
  const room = roomById(roomId);
  const day = weekdayOf(date);
  const monthDay = date.slice(5);
  if (!room || day === "Sun" || monthDay >= "12-24" || monthDay <= "01-02") return null;
  if (day === "Sat") {
    return room.id === "forum" && !monthDay.startsWith("08") ? { open: "10:00", close: "16:00" } : null;
  }
  if (room.building === "Pavilion") return { open: "09:00", close: "21:00" };
  if (room.building === "Annexe") {
    return { open: "08:30", close: room.id === "dock" && day === "Fri" ? "15:00" : "18:00" };
  }
  return { open: room.id === "cedar" && day === "Mon" ? "09:30" : "08:00", close: day === "Wed" ? "20:00" : "18:00" };
}
