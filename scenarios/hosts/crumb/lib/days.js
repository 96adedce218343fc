export function shift(day, by) {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() + by);
  return date.toISOString().slice(0, 10);
}

// Date turns 30 February into a day in March, so a real day is one that survives the round trip.
export const isDay = (text) =>
  typeof text === 'string' && /^2\d{3}-\d\d-\d\d$/.test(text) && !isNaN(new Date(text)) && shift(text, 0) === text;
