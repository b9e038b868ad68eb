// The control panel: its connection, its headline, and who gets which message.

import { enable, find, isEnabled, setText } from "./dom.js";
import { formatClock, formatCost, formatRoughly, formatShare } from "./format.js";
import { DeviceTable } from "./panel-devices.js";
import { Invitation } from "./panel-invitation.js";
import { Loader } from "./panel-loader.js";
import { Allowances } from "./panel-particles.js";
import { Plot } from "./panel-plot.js";
import { Palette } from "./panel-series.js";
import { Socket } from "./socket.js";

/** @import { Message, Solution, State } from "./panel-messages.js" */

const CONNECTION_NEWS = {
    connecting: "",
    open: "",
    lost:
        "The server does not answer, so these figures may be old. This page keeps trying. " +
        "If the server was restarted, open the new link that it printed.",
    ended: "The server has ended. These were its last figures.",
};

const startButton = find("start", HTMLButtonElement);
const stopButton = find("stop", HTMLButtonElement);
const flowsLink = find("flows", HTMLAnchorElement);
const statsLink = find("stats", HTMLAnchorElement);
const byType = find("by-type", HTMLInputElement);

/** @type {State | null} */
let state = null;
/** @type {{problem: number | null, solutions: Solution[]}} */
let found = { problem: null, solutions: [] };
let complaint = "";
let frame = 0;

const socket = new Socket({ status: changeStatus, message: receive });
const palette = new Palette();
const plot = new Plot();
const devices = new DeviceTable(redraw);
const allowances = new Allowances(socket);
const invitation = new Invitation(socket);
const loader = new Loader(socket);

function changeStatus() {
    complaint = "";
    if (socket.status === "open") invitation.forget();
    else loader.interrupt();
    redraw();
}

/** @param {Message} message */
function receive(message) {
    switch (message.type) {
        case "state":
            if (message.problem?.id !== state?.problem?.id) complaint = "";
            state = message;
            loader.hear(state);
            break;
        case "solutions":
            if (message.problem !== found.problem) {
                found = { problem: message.problem, solutions: [] };
                palette.forget();
            }
            message.items.forEach((item, i) => (found.solutions[message.from + i] = item));
            break;
        case "qr":
            invitation.showCode(message.text, message.rows);
            break;
        case "note":
            loader.note(message.message);
            break;
        case "error":
            if (!loader.fail(message.message)) complaint = message.message;
            break;
    }
    if (state?.state === "running") socket.expectMessage();
    redraw();
}

/**
 * @param {State | null} now
 * @returns {[text: string, tone: string]}
 */
function headline(now) {
    if (socket.status === "lost") return ["Reconnecting", "warning"];
    if (socket.status === "ended") return ["Ended", ""];
    switch (now?.state) {
        case undefined:
            return ["Connecting", ""];
        case "empty":
            return ["No problem yet", ""];
        case "loading":
            return ["Loading", "busy"];
        case "ready":
            return ["Ready", "good"];
        case "running":
            if (now.workers.some((one) => one.connected && !one.paused && one.particles > 0))
                return ["Running", "busy"];
            return ["Running, no device", "warning"];
        case "stopped":
            if (now.ending === "optimal") return ["Proven optimal", "good"];
            if (now.ending === "gap") return ["Gap reached", "good"];
            return [now.ending === "limit" ? "Limit reached" : "Stopped", ""];
    }
}

/** @param {State} now */
function showFigures(now) {
    setText("cost", formatCost(now.cost));
    setText("bound", formatCost(now.bound));
    setText("gap", formatShare(now.gap));
    setText("time", formatClock(now.seconds));
    setText("time-label", now.limit ? `Time, of ${formatClock(Math.ceil(now.limit))}` : "Time");
    setText("evaluations", formatRoughly(now.evaluations));
}

/**
 * @param {State} now
 * @param {boolean} online
 */
function showControls(now, online) {
    const resumable = now.state === "stopped" && now.ending !== "optimal" && now.ending !== "gap";
    setText(startButton, resumable ? "Resume" : "Start");
    enable(startButton, online && (now.state === "ready" || resumable));
    enable(stopButton, online && (now.state === "running" || now.state === "loading"));
    enable(flowsLink, online && now.cost !== null);
    enable(statsLink, online && now.problem !== null);
}

function draw() {
    const [text, tone] = headline(state);
    const online = socket.status === "open";
    setText("status", text);
    find("status", HTMLElement).dataset.tone = tone;
    document.title = `${text} · Swarm panel`;
    setText("alert", CONNECTION_NEWS[socket.status] || complaint);
    document.body.classList.toggle("stale", socket.status === "lost");
    if (!state) return;

    const solutions = found.problem === state.problem?.id ? found.solutions : [];
    const colouring = palette.colour(solutions, state.workers, byType.checked);
    document.body.classList.toggle("empty", !state.problem);
    showFigures(state);
    showControls(state, online);
    plot.show(state, solutions, colouring);
    devices.show(state.workers, colouring);
    allowances.show(state.particles, online);
    invitation.show(state.join);
    loader.show(state.problem);
}

/** Once a frame at most, and never while the page is hidden. */
function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
}

for (const control of [startButton, stopButton, flowsLink, statsLink]) {
    control.addEventListener("click", (event) => {
        if (!isEnabled(control)) return event.preventDefault();
        complaint = "";
        if (control instanceof HTMLButtonElement) {
            socket.send({ type: control.id });
            socket.expectMessage();
        }
        redraw();
    });
}
byType.addEventListener("change", redraw);
