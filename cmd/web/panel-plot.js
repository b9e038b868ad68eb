// The plot of cost over time, its legend, and the cursor that the pointer or the keys move over it.

import { find, html, setText, svg } from "./dom.js";
import { formatClock, formatCost, formatCount } from "./format.js";
import { costAxis, focus, logTimeAxis, timeAxis } from "./panel-axes.js";
import { finderName, mark, swatch } from "./panel-series.js";

/** @import { Axis } from "./panel-axes.js" */
/** @import { Solution, State } from "./panel-messages.js" */
/** @import { Colouring, Series } from "./panel-series.js" */
/** @typedef {{x: number, y: number}} Point */

// In pixels.
const MARGIN = { top: 8, right: 14, bottom: 24 };
const TICK_ROOM = { x: 75, y: 36 };
const LETTER_WIDTH = 7;
const MARK_SPACING = 6;

/** @type {Record<string, number | undefined>} */
const KEY_STEPS = {
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -10,
    PageUp: 10,
    Home: -Infinity,
    End: Infinity,
};

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The axes in pixels. What lies beyond them is put on their edge. */
class Frame {
    /**
     * @param {HTMLElement} box
     * @param {(mostTicks: number) => Axis} makeTimes
     * @param {(mostTicks: number) => Axis} makeCosts
     */
    constructor(box, makeTimes, makeCosts) {
        this.top = MARGIN.top;
        this.bottom = box.clientHeight - MARGIN.bottom;
        this.costs = makeCosts(Math.max((this.bottom - this.top) / TICK_ROOM.y, 5));
        this.left = 8 + LETTER_WIDTH * Math.max(...this.costs.ticks.map((t) => t.label.length));
        this.right = box.clientWidth - MARGIN.right;
        this.times = makeTimes(Math.max((this.right - this.left) / TICK_ROOM.x, 5));
    }

    /**
     * @param {number} seconds
     * @param {number} cost
     * @returns {Point}
     */
    place(seconds, cost) {
        const x = this.left + clamp(this.times.share(seconds), 0, 1) * (this.right - this.left);
        const y = this.bottom - clamp(this.costs.share(cost), 0, 1) * (this.bottom - this.top);
        return { x: Math.round(x), y: Math.round(y) };
    }

    draw() {
        const { left, right, bottom } = this;
        const rows = this.costs.ticks.flatMap(({ value, label }) => {
            const { y } = this.place(0, value);
            return [
                svg("path", { class: "grid", d: `M${left} ${y}H${right}` }),
                svg("text", { class: "y", x: left - 8, y: y + 4, "text-anchor": "end" }, label),
            ];
        });
        const columns = this.times.ticks.flatMap(({ value, label }) => {
            const { x } = this.place(value, 0);
            return [
                svg("path", { class: "axis", d: `M${x} ${bottom}v5` }),
                svg("text", { class: "x", x, y: bottom + 19, "text-anchor": "middle" }, label),
            ];
        });
        const base = svg("path", { class: "axis", d: `M${left} ${bottom}H${right}` });
        return [...rows, ...columns, base];
    }

    /**
     * A value that holds from each point to the next, and from the last until `end`. It is not
     * drawn along the edge.
     * @param {string} className
     * @param {Point[]} points
     * @param {number} end
     */
    staircase(className, points, end) {
        let d = "";
        let level = NaN;
        for (const { x, y } of points) {
            if (y === level) continue;
            d += this.#holds(level) ? `H${x}V${y}` : `M${x} ${level || y}V${y}`;
            level = y;
        }
        if (this.#holds(level)) d += `H${end}`;
        return svg("path", { class: className, d });
    }

    /** @param {number} y */
    #holds(y) {
        return y > this.top && y < this.bottom;
    }
}

export class Plot {
    #box = find("plot", HTMLElement);
    #drawing = find("drawing", SVGSVGElement);
    #tip = find("tip", HTMLElement);
    #ring = svg("circle", { class: "ring", r: 9 });
    #allCosts = find("all-costs", HTMLInputElement);
    #logTime = find("log-time", HTMLInputElement);
    /** @type {{state: State, solutions: Solution[], colouring: Colouring} | null} */
    #shown = null;
    /** @type {{seconds: number, bound: number}[]} Each rise that this page has seen. */
    #rises = [];
    /** @type {Point[]} One for each solution. */
    #points = [];
    /** @type {number | null} The solution under the cursor. */
    #chosen = null;

    constructor() {
        const box = this.#box;
        new ResizeObserver(() => this.#draw()).observe(box);
        this.#allCosts.addEventListener("change", () => this.#draw());
        this.#logTime.addEventListener("change", () => this.#draw());
        box.addEventListener("pointerdown", (event) => this.#point(event));
        box.addEventListener("pointermove", (event) => this.#point(event));
        box.addEventListener("pointerleave", (event) => {
            if (event.pointerType === "mouse") this.#choose(null);
        });
        box.addEventListener("focus", () => this.#choose(this.#chosen ?? Infinity));
        box.addEventListener("blur", () => this.#choose(null));
        box.addEventListener("keydown", (event) => this.#press(event));
    }

    /**
     * @param {State} state
     * @param {Solution[]} solutions
     * @param {Colouring} colouring
     */
    show(state, solutions, colouring) {
        const empty = solutions.length === 0;
        this.#box.hidden = find("plot-options", HTMLElement).hidden = empty;
        find("no-plot", HTMLElement).hidden = !empty;
        this.#followBound(state);
        this.#shown = empty ? null : { state, solutions, colouring };
        if (empty) {
            setText("no-plot", state.problem ? "No solution yet." : "Load a problem to begin.");
            setText("legend", "");
            setText("plot-note", "");
        }
        this.#draw();
    }

    /** @param {State} state The server remembers the bound only as it was at each solution. */
    #followBound({ problem, seconds, bound }) {
        if (problem?.id !== this.#shown?.state.problem?.id) this.#rises = [];
        if (bound !== null && bound !== this.#rises.at(-1)?.bound)
            this.#rises.push({ seconds, bound });
    }

    #draw() {
        if (!this.#shown) return;
        const { state, solutions, colouring } = this.#shown;
        const frame = this.#frame(state, solutions);
        const now = Math.max(state.seconds, solutions[solutions.length - 1].seconds);
        // Before a run there is no time to draw along, so the levels span the plot.
        const end = state.state === "ready" ? frame.right : frame.place(now, 0).x;
        const bounds = [...solutions, ...this.#rises]
            .sort((a, b) => a.seconds - b.seconds)
            .flatMap(({ seconds, bound }) => (bound === null ? [] : frame.place(seconds, bound)));
        this.#points = solutions.map(({ seconds, cost }) => frame.place(seconds, cost));
        this.#drawing.replaceChildren(
            ...frame.draw(),
            frame.staircase("bound-line", bounds, end),
            frame.staircase("cost-line", this.#points, end),
            ...this.#marks(frame, solutions, colouring),
            this.#ring,
        );

        const above = solutions.filter(({ cost }) => frame.costs.share(cost) > 1).length;
        const below = state.bound !== null && frame.costs.share(state.bound) < 0;
        this.#showLegend(colouring.series, state.bound !== null && !below);
        const hidden = [
            ...(above ? [`${formatCount(above, "early solution")} above`] : []),
            ...(below ? ["the bound below"] : []),
        ];
        const note = hidden.length ? ` Off the scale: ${hidden.join(", and ")}.` : "";
        setText("plot-note", `${formatCount(solutions.length, "solution")}.${note}`);
        this.#choose(this.#chosen);
    }

    /**
     * @param {State} state
     * @param {Solution[]} solutions
     */
    #frame(state, solutions) {
        const costs = solutions.map(({ cost }) => cost);
        const last = solutions[solutions.length - 1];
        const [low, high] = this.#allCosts.checked
            ? [Math.min(last.cost, state.bound ?? Infinity), costs[0]]
            : focus(costs, state.bound);
        const first = solutions.slice(1).find(({ seconds }) => seconds > 0)?.seconds ?? 1;
        const end = Math.max(state.seconds, last.seconds, 1);
        return new Frame(
            this.#box,
            (most) => (this.#logTime.checked ? logTimeAxis(first, end, most) : timeAxis(end, most)),
            (most) => costAxis(low, high, most),
        );
    }

    /**
     * Of a finder's marks that would hide each other only the latest is drawn, so they stay few.
     * @param {Frame} frame
     * @param {Solution[]} solutions
     * @param {Colouring} colouring
     */
    #marks(frame, solutions, colouring) {
        /** @type {Map<Series, Point>} */
        const latest = new Map();
        const drawn = [];
        for (let i = solutions.length - 1; i >= 0 && this.#points[i].y > frame.top; i--) {
            const series = colouring.of(solutions[i].worker, solutions[i].device);
            const point = this.#points[i];
            const { x, y } = latest.get(series) ?? { x: Infinity, y: Infinity };
            if (Math.hypot(point.x - x, point.y - y) < MARK_SPACING) continue;
            latest.set(series, point);
            drawn.push({ series, point });
        }
        const layer = (/** @type {Series} */ series) => (series === colouring.others ? 0 : 1);
        drawn.reverse().sort((a, b) => layer(a.series) - layer(b.series));
        return drawn.map(({ series, point }) => mark(series, point));
    }

    /**
     * @param {Series[]} series
     * @param {boolean} withBound
     */
    #showLegend(series, withBound) {
        const items = series.map((one) => {
            const count = html("span", "hint", formatCount(one.count));
            return html("li", "", swatch(mark(one)), html("span", "name", one.label), count);
        });
        const dashes = swatch(svg("path", { class: "bound-line", d: "M-7 0H7" }));
        if (withBound) items.push(html("li", "", dashes, "Lower bound"));
        find("legend", HTMLElement).replaceChildren(...items);
    }

    /** @param {PointerEvent} event */
    #point(event) {
        const { left, top } = this.#box.getBoundingClientRect();
        const distances = this.#points.map(({ x, y }) =>
            Math.hypot(left + x - event.clientX, top + y - event.clientY),
        );
        this.#choose(distances.lastIndexOf(distances.reduce((a, b) => Math.min(a, b))));
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const step = KEY_STEPS[event.key];
        if (event.key === "Escape") this.#choose(null);
        if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.#choose((this.#chosen ?? this.#points.length) + step);
    }

    /** @param {number | null} wanted The nearest index that exists is taken. */
    #choose(wanted) {
        if (!this.#shown) return;
        const { solutions, colouring } = this.#shown;
        const index = clamp(wanted ?? Infinity, 0, this.#points.length - 1);
        const solution = solutions[index];
        const { seconds } = solution;
        const cost = formatCost(solution.cost);
        const time = seconds < 60 ? `${seconds.toFixed(2)} s` : formatClock(seconds);
        const finder = finderName(solution);
        this.#chosen = wanted === null ? null : index;
        this.#box.setAttribute("aria-valuemax", `${this.#points.length}`);
        this.#box.setAttribute("aria-valuenow", `${index + 1}`);
        this.#box.setAttribute("aria-valuetext", `${cost} at ${time}, by ${finder}`);
        this.#tip.hidden = wanted === null;
        this.#ring.style.display = wanted === null ? "none" : "";
        if (wanted === null) return;

        const sign = swatch(mark(colouring.of(solution.worker, solution.device)));
        this.#tip.replaceChildren(
            html("div", "", html("strong", "", cost), html("span", "hint", ` at ${time}`)),
            html("div", "finder", sign, html("span", "name", finder)),
        );
        this.#moveCursor(this.#points[index]);
    }

    /** @param {Point} point */
    #moveCursor({ x, y }) {
        const tip = this.#tip;
        this.#ring.setAttribute("transform", `translate(${x} ${y})`);
        const above = y - 14 - tip.offsetHeight;
        tip.style.left = `${Math.min(x + 14, this.#box.clientWidth - tip.offsetWidth)}px`;
        tip.style.top = `${above >= 0 ? above : y + 14}px`;
    }
}
