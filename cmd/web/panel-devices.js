// The table of devices.

import { find, html, setText } from "./dom.js";
import { formatCost, formatCount, formatRoughly } from "./format.js";
import { mark, swatch } from "./panel-series.js";

/** @import { Device } from "./panel-messages.js" */
/** @import { Colouring, Series } from "./panel-series.js" */

const FIRST_ROWS = 10;

/** Rows are kept and refilled, which is quick, and lets their text be selected. */
class Row {
    #swatch = swatch(new Text());
    #name = html("div", "name");
    #details = html("div", "name hint");
    #cells = Array.from({ length: 4 }, () => html("td", ""));
    /** @type {string | null} */
    #colour = null;

    constructor() {
        const text = html("div", "grow", this.#name, this.#details);
        const head = html("th", "", html("div", "finder", this.#swatch, text));
        head.scope = "row";
        this.element = html("tr", "", head, ...this.#cells);
    }

    /**
     * @param {Device} device
     * @param {Series} series
     */
    fill(device, series) {
        if (series.colour !== this.#colour) this.#swatch.replaceChildren(mark(series));
        this.#colour = series.colour;
        const details = [device.device, device.system, formatCount(device.cores, "core")];
        const absence = !device.connected ? "left" : device.paused ? "paused" : "";
        const figures = [
            absence || formatCount(device.particles),
            formatRoughly(absence ? null : device.rate),
            formatCount(device.improvements),
            formatCost(device.best),
        ];
        setText(this.#name, device.name);
        setText(this.#details, details.filter(Boolean).join(" · "));
        figures.forEach((figure, i) => setText(this.#cells[i], figure));
        this.element.classList.toggle("away", absence !== "");
        if (this.#name.title !== device.name) this.#name.title = device.name;
    }
}

/** @param {Device[]} devices */
function summary(devices) {
    const connected = devices.filter((device) => device.connected);
    const working = connected.filter((device) => !device.paused);
    const particles = working.reduce((sum, device) => sum + device.particles, 0);
    const rate = working.reduce((sum, device) => sum + (device.rate ?? 0), 0);
    const parts = [`${formatCount(connected.length)} connected`];
    if (particles > 0) parts.push(formatCount(particles, "particle"));
    if (rate > 0) parts.push(`${formatRoughly(rate)} evals/s`);
    return parts.join(" · ");
}

/** @type {(a: Device, b: Device) => number} */
const byMerit = (a, b) => b.improvements - a.improvements || a.id - b.id;

/** @type {(a: Device, b: Device) => number} */
const byPresence = (a, b) => Number(b.connected) - Number(a.connected);

export class DeviceTable {
    #body = find("device-rows", HTMLElement);
    #more = find("more-devices", HTMLButtonElement);
    /** @type {Row[]} */
    #rows = [];
    #expanded = false;

    /** @param {() => void} redraw */
    constructor(redraw) {
        this.#more.addEventListener("click", () => {
            this.#expanded = !this.#expanded;
            redraw();
        });
    }

    /**
     * @param {Device[]} devices
     * @param {Colouring} colouring
     */
    show(devices, colouring) {
        // A few stay in the order of their arrival; of a crowd, the most useful come first.
        const crowded = devices.length > FIRST_ROWS;
        const listed = [...devices]
            .sort((a, b) => byPresence(a, b) || (crowded ? byMerit(a, b) : a.id - b.id))
            .slice(0, this.#expanded ? Infinity : FIRST_ROWS);
        for (const row of this.#rows.splice(listed.length)) row.element.remove();
        listed.forEach((device, i) => {
            if (!this.#rows[i]) this.#body.append((this.#rows[i] = new Row()).element);
            this.#rows[i].fill(device, colouring.of(device.id, device.device));
        });

        setText("crowd", summary(devices));
        find("devices", HTMLElement).hidden = devices.length === 0;
        find("no-devices", HTMLElement).hidden = devices.length > 0;
        this.#more.hidden = !crowded;
        this.#more.setAttribute("aria-expanded", `${this.#expanded}`);
        const all = `Show all ${formatCount(devices.length)}`;
        setText(this.#more, this.#expanded ? "Show fewer" : all);
    }
}
