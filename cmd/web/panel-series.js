// Which colour and shape stand for which finder, in the plot, its legend and the table of devices.

import { svg } from "./dom.js";
import { formatCount } from "./format.js";
import { DEVICE_TYPES } from "./panel-messages.js";

/** @import { Device, Solution } from "./panel-messages.js" */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} shape A path that begins at the mark's centre.
 * @property {string | null} colour A hollow mark has none.
 * @property {number} count Of solutions.
 */

/**
 * @typedef {object} Colouring
 * @property {Series[]} series Those with solutions, in the legend's order.
 * @property {Series} others Of the devices that have no colour of their own.
 * @property {(worker: number | null, device: Solution["device"]) => Series} of
 */

/** @param {number} radius */
function circle(radius) {
    return `m${-radius} 0a1 1 0 0 0 ${2 * radius} 0a1 1 0 0 0 ${-2 * radius} 0z`;
}

const SQUARE = "m-4-4h8v8h-8z";
const SHAPES = [
    circle(4.5),
    SQUARE,
    "m0-5.5l5.5 9.5h-11z",
    "m0-5.75l5.75 5.75-5.75 5.75-5.75-5.75z",
    "m0 5.5l5.5-9.5h-11z",
    "m-1.75-5.25h3.5v3.5h3.5v3.5h-3.5v3.5h-3.5v-3.5h-3.5v-3.5h3.5z",
];

// A device takes over another's colour only when it is well ahead, so that colours seldom change.
const LEAD_TO_TAKE_OVER = 1.5;

/**
 * @param {number} slot
 * @param {string} label
 * @returns {Series}
 */
function coloured(slot, label) {
    return { label, shape: SHAPES[slot], colour: `var(--series-${slot})`, count: 0 };
}

/** @param {Solution} solution */
export function finderName(solution) {
    if (solution.worker !== null) return solution.name;
    return solution.device === "start" ? "First routing" : "Branch and bound";
}

/**
 * @param {Series} series
 * @param {{x: number, y: number}} [centre]
 */
export function mark(series, centre = { x: 0, y: 0 }) {
    const d = `M${centre.x} ${centre.y}${series.shape}`;
    const path = svg("path", { d, class: series.colour ? "mark" : "mark hollow" });
    path.style.fill = series.colour ?? "";
    return path;
}

/** @param {Node} content Drawn around the origin. */
export function swatch(content) {
    return svg("svg", { class: "swatch", viewBox: "-7 -7 14 14", "aria-hidden": "true" }, content);
}

/** The few devices that found most have colours of their own, and the rest share grey. */
export class Palette {
    /** @type {number[]} The device that holds each colour. */
    #holders = [];

    forget() {
        this.#holders = [];
    }

    /**
     * @param {Solution[]} solutions
     * @param {Device[]} devices One may have changed its name since its last solution.
     * @param {boolean} byType
     * @returns {Colouring}
     */
    colour(solutions, devices, byType) {
        /** @type {Map<number, {name: string, count: number}>} */
        const finders = new Map();
        for (const { worker, name } of solutions) {
            if (worker !== null)
                finders.set(worker, { name, count: (finders.get(worker)?.count ?? 0) + 1 });
        }
        this.#deal(finders);

        const holders = this.#holders;
        const nameOf = (/** @type {number} */ id) =>
            (devices.find((device) => device.id === id) ?? finders.get(id))?.name ?? "";
        const named = byType
            ? DEVICE_TYPES.map((type, slot) => coloured(slot, `${type}s`))
            : holders.map((id, slot) => coloured(slot, nameOf(id)));
        const label = formatCount(finders.size - holders.length, "other device");
        const others = { label, shape: circle(3), colour: "var(--edge)", count: 0 };
        const start = { label: "First routing", shape: circle(4), colour: null, count: 0 };
        const bound = { label: "Branch and bound", shape: SQUARE, colour: null, count: 0 };

        /** @type {Colouring["of"]} */
        const of = (worker, device) => {
            if (device === "start") return start;
            if (device === "bound" || worker === null) return bound;
            return named[byType ? DEVICE_TYPES.indexOf(device) : holders.indexOf(worker)] ?? others;
        };
        for (const { worker, device } of solutions) of(worker, device).count++;
        const series = [...named, others, start, bound].filter((one) => one.count > 0);
        return { series, others, of };
    }

    /** @param {Map<number, {count: number}>} finders */
    #deal(finders) {
        const holders = this.#holders;
        for (const [id, { count }] of finders) {
            if (holders.includes(id)) continue;
            const counts = holders.map((holder) => finders.get(holder)?.count ?? 0);
            const least = Math.min(...counts);
            if (holders.length < SHAPES.length) holders.push(id);
            else if (count > LEAD_TO_TAKE_OVER * least) holders[counts.lastIndexOf(least)] = id;
        }
    }
}
