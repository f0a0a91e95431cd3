export const ROOMS = [
  { id: "alder", building: "Main House", kind: "meeting room", seats: 6 },
  { id: "birch", building: "Main House", kind: "meeting room", seats: 10 },
  { id: "cedar", building: "Main House", kind: "boardroom", seats: 18 },
  { id: "dock", building: "Annexe", kind: "meeting room", seats: 8 },
  { id: "ember", building: "Annexe", kind: "computer lab", seats: 14 },
  { id: "forum", building: "Pavilion", kind: "lecture theatre", seats: 90 },
];

/** The room with this id, or undefined. */
export function roomById(id) {
  return ROOMS.find((room) => room.id === id);
}
