// Scales, and round numbers and dates to mark on them.
import { range } from "./dom.js";
import { DAY, known } from "./format.js";

export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) if (known(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (low > high) return [0, 1];
  return low < high ? [low, high] : [low - 1, high + 1];
}

/** From values to pixels. On a log scale, whatever is below the range lies on its floor. */
export function scale([low, high], [from, to], log) {
  const along = log
    ? (value) => Math.log(Math.max(value, low) / low) / Math.log(high / low)
    : (value) => (value - low) / (high - low);
  return (value) => Math.round(10 * (from + (to - from) * along(value))) / 10;
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((count) => (first + count) * step);
}

export function numberTicks([low, high], most, log) {
  if (log) {
    const [first, last] = [Math.log10(low), Math.log10(high)];
    return multiples(Math.ceil((last - first) / most), first, last).map((power) => 10 ** power);
  }
  const least = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  return multiples(power * [1, 2, 5, 10].find((each) => each * power >= least), low, high);
}

/** Pairs of a day and its label: years, months or days, whichever fit. */
export function dateTicks([low, high], most) {
  const label = (day, parts) => new Date(day * DAY).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });
  const months = (high - low) / 30.44 / most;
  if (months < 0.5) {
    const days = multiples(Math.ceil((high - low) / most), low, high);
    return days.map((day) => [day, label(day, { day: "numeric", month: "short" })]);
  }
  const step = [1, 2, 3, 6, 12, 24, 36, 60, 120].find((each) => each >= months) ?? 600;
  const firsts = multiples(step, low / 30.44 - 1, high / 30.44 + 1).map((month) => Date.UTC(1970, month) / DAY);
  const parts = step < 12 ? { month: "short", year: "numeric" } : { year: "numeric" };
  return firsts.filter((day) => day >= low && day <= high).map((day) => [day, label(day, parts)]);
}
