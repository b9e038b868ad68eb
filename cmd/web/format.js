// Numbers as text. They are English whatever the browser's language, like the words around them.

const ABSENT = "–";
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const PRECISE = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });
const PERCENT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, style: "percent" });

/**
 * Ten digits, or all those before the point.
 * @param {number | null} value
 */
export function formatCost(value) {
    if (value === null) return ABSENT;
    if (value === 0) return "0";
    const size = Math.abs(value);
    if (size >= 1e15 || size < 1e-6) return Number(value.toPrecision(10)).toExponential();
    return (size >= 1e10 ? WHOLE : PRECISE).format(value);
}

/**
 * Three digits, as in 1.23M.
 * @param {number | null} value
 */
export function formatRoughly(value) {
    return value === null ? ABSENT : ROUGH.format(value);
}

/** @param {number | null} share */
export function formatShare(share) {
    if (share === null) return ABSENT;
    return share > 0 && share < 1e-6 ? "< 0.0001%" : PERCENT.format(share);
}

/**
 * As a stopwatch shows it: 1:05, or 2:01:05.
 * @param {number} seconds
 */
export function formatClock(seconds) {
    const whole = Math.floor(seconds);
    const minutes = Math.floor(whole / 60);
    const pad = (/** @type {number} */ part) => `${part % 60}`.padStart(2, "0");
    if (minutes < 60) return `${minutes}:${pad(whole)}`;
    return `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(whole)}`;
}

/**
 * @param {number} count
 * @param {string} [noun] In the singular.
 */
export function formatCount(count, noun) {
    const number = WHOLE.format(count);
    return noun ? `${number} ${noun}${count === 1 ? "" : "s"}` : number;
}
