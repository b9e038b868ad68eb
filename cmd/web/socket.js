// The WebSocket beside a page, which reconnects by itself until the server says goodbye.

/** @typedef {"connecting" | "open" | "lost" | "ended"} Status */

/**
 * @typedef {object} Listener
 * @property {(status: Status) => void} status Each change. "open" begins a new conversation.
 * @property {(message: any) => void} message Each text message, parsed.
 * @property {(bytes: ArrayBuffer) => void} [binary] Each binary message.
 */

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 10000;
const FIRST_PATIENCE_MS = 30000;

export class Socket {
    /** @type {Status} */
    status = "connecting";
    /** @type {WebSocket | null} */
    #socket = null;
    #listener;
    #delay = FIRST_DELAY_MS;
    #timer = 0;
    #patience = FIRST_PATIENCE_MS;
    #watchdog = 0;

    /** @param {Listener} listener It is first called after the constructor has returned. */
    constructor(listener) {
        this.#listener = listener;
        addEventListener("online", () => this.#hurry());
        document.addEventListener("visibilitychange", () => this.#hurry());
        this.#connect();
    }

    /**
     * @param {{type: string, [member: string]: unknown}} message
     * @returns {boolean} Whether there was a connection. Nothing is kept for a later one.
     */
    send(message) {
        return this.sendRaw(JSON.stringify(message));
    }

    /**
     * @param {string | Blob | BufferSource} data
     * @returns {boolean} As for send().
     */
    sendRaw(data) {
        if (this.#socket?.readyState !== WebSocket.OPEN) return false;
        this.#socket.send(data);
        return true;
    }

    /** The server owes a message. A connection that stays silent has died without a word. */
    expectMessage() {
        if (!this.#socket) return;
        this.#watchdog ||= setTimeout(() => {
            // Or else a long message needs longer to arrive.
            if (this.status === "open") this.#patience *= 2;
            this.reconnect();
        }, this.#patience);
    }

    /** Gives up this connection, and tries for another. */
    reconnect() {
        if (this.status === "ended") return;
        this.#hangUp();
        // At random, so that a crowd does not come back all at once.
        this.#timer = setTimeout(() => this.#connect(), this.#delay * (0.5 + Math.random() / 2));
        this.#delay = Math.min(2 * this.#delay, LONGEST_DELAY_MS);
        this.#become("lost");
    }

    /** Closes it for good. */
    end() {
        this.#hangUp();
        this.#become("ended");
    }

    #connect() {
        this.#hangUp();
        const url = new URL("socket", location.href);
        url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
        const socket = (this.#socket = new WebSocket(url));
        socket.binaryType = "arraybuffer";
        socket.onopen = () => {
            // A server that accepts and then hangs up must not be hammered either.
            this.#timer = setTimeout(() => (this.#delay = FIRST_DELAY_MS), LONGEST_DELAY_MS);
            this.#become("open");
        };
        socket.onmessage = (event) => this.#receive(event.data);
        socket.onclose = () => this.reconnect();
        this.expectMessage();
    }

    /** @param {string | ArrayBuffer} data */
    #receive(data) {
        this.#stopWatching();
        if (typeof data !== "string") {
            this.#listener.binary?.(data);
            return;
        }
        const message = JSON.parse(data);
        this.#listener.message(message);
        if (message.type === "bye") this.end();
    }

    #hurry() {
        if (this.status === "lost" && !this.#socket && !document.hidden) this.#connect();
    }

    #stopWatching() {
        clearTimeout(this.#watchdog);
        this.#watchdog = 0;
    }

    #hangUp() {
        this.#stopWatching();
        clearTimeout(this.#timer);
        if (!this.#socket) return;
        this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
        this.#socket.close();
        this.#socket = null;
    }

    /** @param {Status} status */
    #become(status) {
        if (status === this.status) return;
        this.status = status;
        this.#listener.status(status);
    }
}
