// Numbers as a reader sees them. A dash stands for one that is not known.

export const DAY = 86_400_000;

export const known = Number.isFinite;

function formatter(digits, options) {
  const format = new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    ...options,
  });
  return (value) => (known(value) ? format.format(value).replace("-", "−") : "–");
}

export const whole = formatter(0, { signDisplay: "negative" });
export const money = formatter(2, { signDisplay: "negative" });
export const price = formatter(2, { maximumFractionDigits: 4 });
export const gain = formatter(2, { signDisplay: "exceptZero" });
export const percent = formatter(1, { style: "percent", signDisplay: "negative" });
export const signed = formatter(1, { style: "percent", signDisplay: "exceptZero" });
export const score = formatter(4);
export const gap = formatter(4, { signDisplay: "exceptZero" });
export const plain = formatter(0, { maximumSignificantDigits: 3 });
const compact = formatter(0, { notation: "compact", maximumSignificantDigits: 4, signDisplay: "negative" });
export const briefPercent = formatter(0, { style: "percent", maximumSignificantDigits: 3, signDisplay: "negative" });

const exact = formatter(0, { maximumSignificantDigits: 6, signDisplay: "negative" });
export const brief = (value) => (Math.abs(value) < 100_000 ? exact(value) : compact(value));

const wholePercent = formatter(0, { style: "percent" });

/** Never rounded to nothing or to certainty. */
export function share(value) {
  if (value > 0 && value < 0.01) return "<1%";
  return value > 0.99 && value < 1 ? ">99%" : wholePercent(value);
}

export const span = (low, high, format = signed) => (known(low) ? `${format(low)} to ${format(high)}` : "");

export const counted = (count, thing, things = `${thing}s`) => `${whole(count)} ${count === 1 ? thing : things}`;

/** Dates are days since 1970. */
export const date = (day) => new Date(day * DAY).toISOString().slice(0, 10);
export const dayOf = (text) => Date.parse(text) / DAY;

export const units = (cents) => cents.map((each) => each / 100);
