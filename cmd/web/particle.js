// A Web Worker that runs one particle for join-crew.js. It works in slices, and reports after one
// if its last report has been answered, so that a busy page is never flooded.

import { Pod } from "./pod.js";

/**
 * @typedef {{type: "hatch", module: WebAssembly.Module, problem: ArrayBuffer, number: number}
 *     | {type: "run", running: boolean}
 *     | {type: "answer", best: ArrayBuffer | null}} Order
 * @typedef {{type: "report", evaluations: number, updates: number, running: boolean,
 *     solution: ArrayBuffer | null}} Report
 * @typedef {Report | {type: "failure", reason: string}} News
 */

// A report takes the page time in proportion to the problem, so slices grow with that.
const SHORTEST_SLICE_MS = 10;
const BYTES_A_SLICE_MS = 200000;

/** @type {Pod | null} */
let pod = null;
let slice = SHORTEST_SLICE_MS;
let running = false;
let isTurnDue = false;
let unanswered = 0;
let evaluations = 0;
let updates = 0;

// Lets orders in between slices. A timer would idle for milliseconds each time.
const turns = new MessageChannel();

/** @param {News} news */
function post(news) {
    postMessage(news);
}

/** @param {() => void | Promise<void>} task */
async function attempt(task) {
    try {
        await task();
    } catch (error) {
        pod = null;
        post({ type: "failure", reason: error instanceof Error ? error.message : `${error}` });
    }
}

function askForTurn() {
    if (!isTurnDue) turns.port2.postMessage(null);
    isTurnDue = true;
}

function takeTurn() {
    isTurnDue = false;
    if (!pod) return;
    for (const end = performance.now() + slice; running && performance.now() < end; updates++) {
        evaluations += pod.update();
    }
    if (unanswered === 0 || !running) {
        post({ type: "report", evaluations, updates, running, solution: pod.tell() });
        evaluations = updates = 0;
        unanswered++;
    }
    if (running) askForTurn();
}

/** @param {Order} order */
async function obey(order) {
    switch (order.type) {
        case "hatch":
            slice += order.problem.byteLength / BYTES_A_SLICE_MS;
            pod = await Pod.create(order.module);
            pod.open(order.problem);
            pod.hatch(order.number);
            askForTurn();
            break;
        case "run":
            running = order.running;
            askForTurn();
            break;
        case "answer":
            unanswered--;
            if (order.best) pod?.hear(order.best);
            break;
    }
}

turns.port1.onmessage = () => attempt(takeTurn);
onmessage = (event) => attempt(() => obey(event.data));
