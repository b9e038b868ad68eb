// What the plot's axes cover, and where their ticks go.

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} share From 0 at its low end to 1 at its high end.
 * @property {{value: number, label: string}[]} ticks
 */

const TIME_UNITS = [
    { name: "d", seconds: 86400 },
    { name: "h", seconds: 3600 },
    { name: "min", seconds: 60 },
    { name: "s", seconds: 1 },
];
const DECIMAL = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/**
 * The least of 1, 2 or 5 times a power of ten that is no less.
 * @param {number} size
 */
function roundStep(size) {
    const power = 10 ** Math.floor(Math.log10(size));
    return power * ([1, 2, 5].find((factor) => factor * power >= size) ?? 10);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} step
 */
function multiples(low, high, step) {
    const first = Math.ceil(low / step);
    const length = Math.floor(high / step) - first + 1;
    return Array.from({ length }, (_, i) => (first + i) * step);
}

/**
 * The costs worth showing. The first few are often so high that they would flatten the rest, and so
 * may a weak bound.
 * @param {number[]} costs Falling; at least one.
 * @param {number | null} bound
 * @returns {[low: number, high: number]}
 */
export function focus(costs, bound) {
    const best = costs[costs.length - 1];
    const gap = bound === null ? 0 : Math.max(best - bound, 0);
    const spread = costs[Math.min(Math.ceil(costs.length / 4), costs.length - 1)] - best;
    const reach = 5 * (spread || gap || Infinity);
    const high = costs.find((cost) => cost - best <= reach) ?? best;
    return [high === best || gap <= 2 * (high - best) ? best - gap : best, high];
}

/**
 * Its labels have as many digits as tell them apart.
 * @param {number} least
 * @param {number} greatest
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function costAxis(least, greatest, mostTicks) {
    const size = Math.max(Math.abs(least), Math.abs(greatest)) || 1;
    const margin = least === greatest ? size / 20 : Math.max((greatest - least) / 20, size * 1e-12);
    const low = least - margin;
    const high = greatest + margin;
    const step = roundStep((high - low) / mostTicks);
    const place = Math.floor(Math.log10(step * 1.5));
    const extreme = size >= 1e15 || size < 1e-4;
    const digits = Math.max(0, (extreme ? Math.floor(Math.log10(size)) : 0) - place);
    const format = new Intl.NumberFormat(
        "en",
        place >= 5 && !extreme
            ? { notation: "compact", maximumSignificantDigits: 12 }
            : {
                  notation: extreme ? "scientific" : "standard",
                  minimumFractionDigits: digits,
                  maximumFractionDigits: digits,
              },
    );
    return {
        share: (value) => (value - low) / (high - low),
        ticks: multiples(low, high, step).map((value) => ({ value, label: format.format(value) })),
    };
}

/**
 * @param {number} end In seconds.
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function timeAxis(end, mostTicks) {
    const unit = TIME_UNITS.find(({ seconds }) => end >= 3 * seconds) ?? TIME_UNITS[3];
    const high = end / unit.seconds;
    return {
        share: (seconds) => seconds / end,
        ticks: multiples(0, high, roundStep(high / mostTicks)).map((value) => ({
            value: value * unit.seconds,
            label: value ? `${DECIMAL.format(value)} ${unit.name}` : "0",
        })),
    };
}

/**
 * Times before its first tick, such as 0, lie on that tick.
 * @param {number} first The earliest time that matters.
 * @param {number} end
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function logTimeAxis(first, end, mostTicks) {
    const high = Math.log10(end);
    const low = Math.floor(Math.min(Math.max(Math.log10(first), -3), high - 1));
    const stride = Math.ceil((high - low) / mostTicks);
    return {
        share: (seconds) => Math.max(Math.log10(seconds) - low, 0) / (high - low),
        ticks: multiples(0, high - low, stride).map((decades) => {
            const value = 10 ** (low + decades);
            return { value, label: `${DECIMAL.format(value)} s` };
        }),
    };
}
