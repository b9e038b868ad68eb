// A worker's side of pessimax-protocol(7).

import { Crew } from "./join-crew.js";
import { Socket } from "./socket.js";

/**
 * @typedef {{name: string, device: string, system: string, cores: number}} Identity
 * @typedef {{state: string, cost: number | null, bound: number | null, workers: number,
 *     improvements: number}} Standing
 */

const PROTOCOL = 1;
const PROBLEM = 1;
const BEST = 2;
const LEAST_PULSE_MS = 500;

// A solution costs every machine passes over the problem, so the wait after one grows with that.
const LEAST_SOLUTION_MS = 20;
const BYTES_A_SOLUTION_MS = 50000;

export class Member {
    /** Resumes its identity on another connection. */
    token = "";
    /** As the server has it; empty until a welcome. */
    name = "";
    paused = false;
    /** @type {string | null} Why it is to rest; null while it is to work. */
    restReason = "";
    /** @type {Standing | null} */
    standing = null;
    evaluations = 0;
    /** Evaluations a second. */
    rate = 0;
    /** What is wrong, for the user. */
    trouble = "";

    #identity;
    #changed;
    #crew;
    #socket;
    #problem = 0;
    #awaitsVerdict = false;
    #owesPulse = false;
    #lastPulse = performance.now();
    #lastSolution = -Infinity;
    #solutionInterval = 0;

    /**
     * @param {WebAssembly.Module} module
     * @param {import("./pod.js").Pod} hub
     * @param {Identity} identity
     * @param {() => void} changed
     */
    constructor(module, hub, identity, changed) {
        this.#identity = identity;
        this.#changed = changed;
        this.#crew = new Crew(module, hub, {
            report: () => this.#sendWhatIsDue(),
            failure: (reason) => this.#complain(`This device cannot run the problem: ${reason}.`),
            stranded: () => this.#socket.reconnect(),
        });
        this.#socket = new Socket({
            status: (status) => this.#follow(status),
            message: (message) => this.#hearMessage(message),
            binary: (bytes) => this.#hearPacket(bytes),
        });
    }

    get connection() {
        return this.#socket.status;
    }

    get particles() {
        return this.#crew.particles;
    }

    /** @param {boolean} paused */
    pause(paused) {
        this.paused = paused;
        this.#steer();
    }

    /** @param {Identity} identity A server hears it only in a hello. */
    become(identity) {
        this.#identity = identity;
        this.#pulse();
        this.#socket.reconnect();
    }

    /** To be called once a second. */
    tick() {
        if (performance.now() - this.#lastPulse < LEAST_PULSE_MS) return;
        this.#owesPulse = true;
        this.#sendWhatIsDue();
        this.#socket.expectMessage();
    }

    /** @param {import("./socket.js").Status} status */
    #follow(status) {
        this.#crew.close();
        this.evaluations += this.#crew.collect().evaluations;
        this.#crew.run(false);
        this.name = this.restReason = "";
        this.#awaitsVerdict = false;
        this.rate = this.#problem = 0;
        if (status === "open") {
            const token = this.token || undefined;
            this.#socket.send({ type: "hello", protocol: PROTOCOL, ...this.#identity, token });
        }
        this.#changed();
    }

    /** @param {any} message */
    #hearMessage(message) {
        switch (message.type) {
            case "welcome":
                this.token = message.token;
                this.name = message.name;
                this.trouble = "";
                break;
            case "work":
                this.restReason = null;
                this.#crew.staff(Math.min(message.particles, this.#identity.cores), message.first);
                this.#steer();
                break;
            case "rest":
                this.restReason = `${message.reason}`;
                this.#steer();
                break;
            case "verdict":
                if (message.improved && this.standing) this.standing.improvements++;
                this.#awaitsVerdict = false;
                this.#sendWhatIsDue();
                return;
            case "standing":
                this.standing = message;
                break;
            case "error":
                this.#complain(`The server says: ${message.message}`);
                break;
        }
        this.#changed();
    }

    /** @param {ArrayBuffer} packet */
    #hearPacket(packet) {
        if (packet.byteLength < 8) return;
        const head = new DataView(packet);
        const kind = head.getUint32(0, true);
        if (kind === BEST) this.#crew.hear(packet);
        if (kind !== PROBLEM) return;
        this.#pulse();
        this.trouble = "";
        this.#problem = head.getUint32(4, true);
        const proportional = packet.byteLength / BYTES_A_SOLUTION_MS;
        this.#solutionInterval = Math.max(LEAST_SOLUTION_MS, proportional);
        this.#crew.open(packet);
    }

    #steer() {
        this.#crew.run(this.restReason === null && !this.paused);
        this.#owesPulse = true;
        this.#sendWhatIsDue();
    }

    /** @param {string} trouble */
    #complain(trouble) {
        this.trouble = trouble;
        this.#changed();
    }

    /** A pulse without particles tells the server that no find is left to wait for. */
    #sendWhatIsDue() {
        this.#sendNews();
        const isSettled = this.#crew.isQuiet && !this.#awaitsVerdict;
        if (this.#owesPulse && (this.particles > 0 || isSettled)) this.#pulse();
    }

    /** Once the particles rest, no report will come to remind it. */
    #sendNews() {
        const isEarly = performance.now() - this.#lastSolution < this.#solutionInterval;
        if (this.#awaitsVerdict || (isEarly && this.particles > 0)) return;
        const solution = this.#crew.tell();
        if (!solution) return;
        this.#awaitsVerdict = this.#socket.sendRaw(solution);
        this.#lastSolution = performance.now();
    }

    #pulse() {
        if (!this.name) return;
        const labour = this.#crew.collect();
        const { particles, paused } = this;
        const elapsed = performance.now() - this.#lastPulse;
        this.#socket.send({ type: "pulse", problem: this.#problem, ...labour, particles, paused });
        this.#lastPulse += elapsed;
        this.#owesPulse = false;
        this.evaluations += labour.evaluations;
        if (particles === 0) this.rate = 0;
        else if (elapsed >= LEAST_PULSE_MS) this.rate = (1000 * labour.evaluations) / elapsed;
        this.#changed();
    }
}
