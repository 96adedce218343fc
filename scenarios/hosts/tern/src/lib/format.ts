const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** “4 Mar”, with the year only when it is not today's. Avoids Date, so time zones cannot shift it. */
export function formatDate(date: string, today: string): string {
  const [year, month, day] = date.split('-');
  const short = `${Number(day)} ${MONTHS[Number(month) - 1]}`;
  return today.startsWith(`${year}-`) ? short : `${short} ${year}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-GB');
}

export function quote(name: string): string {
  return `“${name}”`;
}

/** What did not happen, then what to do about it. */
export function formatFailure(action: string, advice: string): string {
  return `Couldn’t ${action}. ${advice}`;
}
