// An instance of particle.wasm: the best routing known here, and perhaps a particle that improves
// it. The other side is lib/serve/worker/wasm.c. A method that fails throws the C code's reason.

/**
 * Pointers are signed, and truth values are 0 and 1.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {() => number} create
 * @property {(pod: number) => number} failure
 * @property {(pod: number, length: number) => number} inbox
 * @property {(pod: number) => number} outbox
 * @property {(pod: number) => number} length
 * @property {(pod: number) => number} open
 * @property {(pod: number) => number} hear
 * @property {(pod: number) => number} tell
 * @property {(pod: number) => number} share
 * @property {(pod: number) => number} cost
 * @property {(pod: number, number: number) => number} hatch
 * @property {(pod: number) => number} update
 */

// The C library's formatting brings in system calls that nothing makes.
const NO_SYSTEM = { wasi_snapshot_preview1: new Proxy({}, { get: () => () => -1 }) };

export class Pod {
    #c;
    #pod;

    /** @param {WebAssembly.Module} module */
    static async create(module) {
        return new Pod(await WebAssembly.instantiate(module, NO_SYSTEM));
    }

    /** @param {WebAssembly.Instance} instance */
    constructor(instance) {
        this.#c = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
        this.#c._initialize();
        this.#pod = this.#c.create();
        if (!this.#pod) throw new Error("out of memory");
    }

    /** Of the best routing, without the network's constant. */
    get cost() {
        return this.#c.cost(this.#pod);
    }

    /** @param {ArrayBuffer} problem */
    open(problem) {
        this.#deliver(problem);
        this.#check(this.#c.open(this.#pod));
    }

    /** @param {ArrayBuffer} routing A BEST or a SOLUTION, which is merged with the best. */
    hear(routing) {
        this.#deliver(routing);
        this.#check(this.#c.hear(this.#pod));
    }

    /** A SOLUTION, if the best is cheaper than all that it has been told of or has told. */
    tell() {
        this.#check(this.#c.tell(this.#pod));
        return this.#c.length(this.#pod) === 0 ? null : this.#collect();
    }

    /** A BEST. */
    share() {
        this.#check(this.#c.share(this.#pod));
        return this.#collect();
    }

    /** @param {number} number */
    hatch(number) {
        this.#check(this.#c.hatch(this.#pod, number));
    }

    /** Moves the particle once, and returns how many routings it has evaluated. */
    update() {
        return this.#c.update(this.#pod);
    }

    /**
     * A view lasts only until the memory grows.
     * @param {number} pointer
     */
    #bytesAt(pointer) {
        return new Uint8Array(this.#c.memory.buffer, pointer >>> 0);
    }

    /** @param {ArrayBuffer} message */
    #deliver(message) {
        const inbox = this.#c.inbox(this.#pod, message.byteLength);
        this.#check(inbox);
        this.#bytesAt(inbox).set(new Uint8Array(message));
    }

    #collect() {
        return this.#bytesAt(this.#c.outbox(this.#pod)).slice(0, this.#c.length(this.#pod)).buffer;
    }

    /** @param {number} success */
    #check(success) {
        if (success) return;
        const text = this.#bytesAt(this.#c.failure(this.#pod));
        throw new Error(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
    }
}
