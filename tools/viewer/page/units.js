// Numbers as text, with their units. Lengths are in the world's own.

/**
 * To so many digits, with no zeros to pad it.
 * @param {number} value
 */
export function significant(value, digits = 4) {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-5)) return value.toExponential(digits - 1);
  return (value + 0).toLocaleString("en-US", { maximumSignificantDigits: digits });
}

/**
 * To about the quantum that it was rounded to.
 * @param {number} value
 * @param {number} quantum
 */
export function fixed(value, quantum) {
  const text = value.toFixed(Math.min(Math.max(Math.round(-Math.log10(quantum)), 0), 20));
  return Number(text) === 0 ? text.replace("-", "") : text;
}

/** @param {number} radians */
export const degrees = (radians) => `${fixed((radians * 180) / Math.PI, 0.1)}°`;

/** @param {number} lengthUnit The world's units in one metre. */
export function unitsOf(lengthUnit) {
  const length = { 1: "m", 100: "cm", 1000: "mm" }[lengthUnit] ?? "units";
  const isMetric = lengthUnit === 1;
  return {
    length,
    speed: `${length}/s`,
    force: isMetric ? "N" : `kg·${length}/s²`,
    torque: isMetric ? "N·m" : `kg·${length}²/s²`,
    impulse: isMetric ? "N·s" : `kg·${length}/s`,
  };
}
