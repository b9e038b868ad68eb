// This device's particles, a Web Worker each, and the hub where their finds meet the swarm's.

/** @typedef {import("./pod.js").Pod} Pod */

/**
 * @typedef {object} Listener
 * @property {() => void} report A particle has reported, so there may be news.
 * @property {(reason: string) => void} failure The problem has been given up.
 * @property {() => void} stranded The same, since a particle's code could not be fetched.
 *
 * @typedef {object} Hand
 * @property {Worker} worker
 * @property {number} seen The cost of the last best that it was given.
 * @property {boolean} running As of its last report.
 */

export class Crew {
    #module;
    #hub;
    #listener;
    /** @type {ArrayBuffer | null} */
    #problem = null;
    /** @type {Map<number, Hand>} By the particles' numbers. */
    #hands = new Map();
    #running = false;
    #labour = { evaluations: 0, updates: 0 };

    /**
     * @param {WebAssembly.Module} module
     * @param {Pod} hub
     * @param {Listener} listener
     */
    constructor(module, hub, listener) {
        this.#module = module;
        this.#hub = hub;
        this.#listener = listener;
    }

    /** How many particles are at work, or about to be. */
    get particles() {
        return this.#running ? this.#hands.size : 0;
    }

    /** Whether all particles have stopped, and have reported all that they did. */
    get isQuiet() {
        return this.particles === 0 && ![...this.#hands.values()].some((hand) => hand.running);
    }

    /** @param {ArrayBuffer} problem */
    open(problem) {
        this.close();
        this.#problem = problem;
        this.#attempt(() => this.#hub.open(problem));
    }

    close() {
        this.staff(0, 0);
        this.#problem = null;
    }

    /**
     * Those that it has already go on from where they are.
     * @param {number} count
     * @param {number} first The number of the first.
     */
    staff(count, first) {
        for (const [number, { worker }] of this.#hands) {
            if (number >= first && number < first + count) continue;
            worker.onmessage = worker.onerror = null;
            worker.terminate();
            this.#hands.delete(number);
        }
        this.#attempt((problem) => {
            for (let i = 0; i < count; i++) {
                if (!this.#hands.has(first + i)) this.#hire(problem, first + i);
            }
        });
    }

    /** @param {boolean} running */
    run(running) {
        if (running === this.#running) return;
        this.#running = running;
        for (const hand of this.#hands.values()) order(hand, { type: "run", running });
    }

    /** @param {ArrayBuffer} best The swarm's. The particles get it when they next report. */
    hear(best) {
        this.#attempt(() => this.#hub.hear(best));
    }

    /** A SOLUTION, if it has news for the swarm. */
    tell() {
        return this.#attempt(() => this.#hub.tell());
    }

    /** What has been done since the last call. */
    collect() {
        const labour = this.#labour;
        this.#labour = { evaluations: 0, updates: 0 };
        return labour;
    }

    /**
     * @template T
     * @param {(problem: ArrayBuffer) => T} task It is skipped if there is no problem.
     */
    #attempt(task) {
        try {
            return this.#problem && task(this.#problem);
        } catch (error) {
            this.#giveUp(error instanceof Error ? error.message : `${error}`);
            return null;
        }
    }

    /** @param {string} reason */
    #giveUp(reason) {
        this.close();
        this.#listener.failure(reason);
    }

    /**
     * @param {ArrayBuffer} problem
     * @param {number} number
     */
    #hire(problem, number) {
        const worker = new Worker("particle.js", { type: "module" });
        const hand = { worker, seen: Infinity, running: false };
        this.#hands.set(number, hand);
        worker.onmessage = (/** @type {MessageEvent<import("./particle.js").News>} */ { data }) => {
            if (data.type === "failure") this.#giveUp(data.reason);
            else this.#hearReport(hand, data);
        };
        worker.onerror = () => {
            this.close();
            this.#listener.stranded();
        };
        order(hand, { type: "hatch", module: this.#module, problem, number });
        order(hand, { type: "run", running: this.#running });
    }

    /**
     * @param {Hand} hand
     * @param {import("./particle.js").Report} report
     */
    #hearReport(hand, { evaluations, updates, running, solution }) {
        this.#labour.evaluations += evaluations;
        this.#labour.updates += updates;
        hand.running = running;
        this.#attempt(() => {
            if (solution) this.#hub.hear(solution);
            const best = this.#hub.cost < hand.seen ? this.#hub.share() : null;
            hand.seen = this.#hub.cost;
            order(hand, { type: "answer", best });
        });
        this.#listener.report();
    }
}

/**
 * @param {Hand} hand
 * @param {import("./particle.js").Order} message
 */
function order(hand, message) {
    hand.worker.postMessage(message);
}
