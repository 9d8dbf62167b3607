// Days, as YYYY-MM-DD. They have no time zone, so all arithmetic is in UTC.

const DAY_MS = 86_400_000;
const MOST_BARS = 72;

const write = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (day) => format.format(new Date(day));
};
const inFull = write({ dateStyle: "medium" });
const dayOf = (time) => new Date(time).toISOString().split("T")[0];
const plus = (day, days) => dayOf(Date.parse(day) + days * DAY_MS);

// For each length of a bar: its days, the first day of the bar that holds a day, and its name.
const UNITS = [
  { unit: "day", days: 1, start: (day) => day, name: inFull },
  {
    unit: "week",
    days: 7,
    start: (day) => plus(day, -((new Date(day).getUTCDay() + 6) % 7)),
    name: (day) => `Week of ${inFull(day)}`,
  },
  {
    unit: "month",
    days: 31,
    start: (day) => `${day.slice(0, -2)}01`,
    name: write({ month: "short", year: "numeric" }),
  },
  {
    unit: "year",
    days: 366,
    start: (day) => `${day.slice(0, -5)}01-01`,
    name: (day) => day.slice(0, -6),
  },
];

/** A date in words. It may have a time, which is left out. */
export function dateInWords(date) {
  const day = date?.slice(0, 10);
  return Number.isNaN(Date.parse(day)) ? date || "No date" : inFull(day);
}

export function periodInWords(since, until) {
  if (since && until)
    return since === until ? dateInWords(since) : `${dateInWords(since)} – ${dateInWords(until)}`;
  return since ? `From ${dateInWords(since)}` : `Until ${dateInWords(until)}`;
}

/** Sum a timeline's dated days into bars of the shortest unit that fits, empty ones included. */
export function bars(days) {
  const [first, last] = [days[0].date, days.at(-1).date];
  const span = (Date.parse(last) - Date.parse(first)) / DAY_MS;
  const {
    unit,
    days: length,
    start,
    name,
  } = UNITS.find((one) => span < one.days * MOST_BARS) ?? UNITS.at(-1);
  const found = new Map();
  for (
    let since = start(first);
    Date.parse(since) <= Date.parse(last);
    since = start(plus(since, length))
  ) {
    found.set(since, {
      since,
      until: plus(start(plus(since, length)), -1),
      name: name(since),
      mentions: 0,
      documents: 0,
    });
  }
  for (const day of days) {
    const bar = found.get(start(day.date));
    bar.mentions += Number(day.mentionCount);
    bar.documents += Number(day.documentCount);
  }
  return { unit, bars: [...found.values()] };
}
