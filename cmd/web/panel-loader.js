// The problem's card: what is loaded, and the form that loads another.

import { enable, find, isEnabled, setText } from "./dom.js";
import { formatCount } from "./format.js";
import { fetchFile, pack, readFile, withEnding } from "./panel-files.js";

/** @import { State } from "./panel-messages.js" */
/** @import { Socket } from "./socket.js" */

/**
 * @typedef {object} Upload
 * @property {number | undefined} replaces The id of the problem before it.
 * @property {boolean} isInDoubt Whether the connection was lost since.
 */

const ROLES = ["network", "data", "supplies", "scenarios"];

export class Loader {
    #socket;
    #form = find("loader", HTMLFormElement);
    #byUrl = find("from-url", HTMLInputElement);
    #format = find("format", HTMLSelectElement);
    #loadButton = find("load", HTMLButtonElement);
    #clearButton = find("clear", HTMLButtonElement);
    /** @type {State | null} Null while there is no connection. */
    #state = null;
    /** @type {AbortController | null} While the files are being read or fetched. */
    #gathering = null;
    /** @type {Upload | null} Until its answer. */
    #sent = null;

    /** @param {Socket} socket */
    constructor(socket) {
        this.#socket = socket;
        this.#form.addEventListener("input", () => this.#showForm());
        this.#form.addEventListener("submit", (event) => {
            event.preventDefault();
            if (isEnabled(this.#loadButton)) this.#load();
        });
        this.#clearButton.addEventListener("click", () => {
            if (this.#gathering) this.#gathering.abort();
            else if (this.#isLoading) this.#socket.send({ type: "stop" });
            else this.#clear();
            setText("load-notes", "");
            this.#loadButton.focus();
        });
        this.#showForm();
    }

    /** @param {State["problem"]} problem */
    show(problem) {
        find("problem", HTMLElement).hidden = !problem;
        if (problem) {
            const sizes = [formatCount(problem.nodes, "node"), formatCount(problem.arcs, "arc")];
            if (problem.scenarios > 1) sizes.push(formatCount(problem.scenarios, "scenario"));
            setText("problem-name", problem.name);
            setText("problem-size", sizes.join(" · "));
        }
        this.#showForm();
    }

    /** @param {State} state Each one, since a hidden page is not shown them. */
    hear(state) {
        this.#state = state;
        if (!this.#sent) return;
        if (state.problem?.id !== this.#sent.replaces) {
            this.#sent = null;
            this.#clear();
        } else if (this.#sent.isInDoubt && !this.#isLoading) {
            this.fail("The connection to the server was lost. Load the problem again.");
        }
    }

    /** The connection is gone. The next one will tell whether an upload got through. */
    interrupt() {
        this.#state = null;
        if (this.#sent) this.#sent.isInDoubt = true;
    }

    /**
     * @param {string} message
     * @returns {boolean} Whether an upload was waiting for an answer, and took this as it.
     */
    fail(message) {
        if (!this.#sent) return false;
        this.#sent = null;
        setText("load-error", message);
        return true;
    }

    /** @param {string} message */
    note(message) {
        find("load-notes", HTMLElement).append(`${message}\n`);
    }

    get #isLoading() {
        return this.#state?.state === "loading";
    }

    /** The files or addresses that are filled in. */
    #sources() {
        return ROLES.flatMap((role) => {
            const source = this.#byUrl.checked
                ? find(`${role}-url`, HTMLInputElement).value.trim()
                : find(`${role}-file`, HTMLInputElement).files?.[0];
            return source ? { role, source } : [];
        });
    }

    #clear() {
        for (const role of ROLES) {
            find(`${role}-file`, HTMLInputElement).value = "";
            find(`${role}-url`, HTMLInputElement).value = "";
        }
        this.#format.value = "";
        setText("load-error", "");
        this.#showForm();
    }

    /** Why nothing can be loaded now, if so. */
    #obstacle() {
        if (!this.#state) return "There is no connection.";
        if (this.#gathering) return this.#byUrl.checked ? "Fetching…" : "Reading…";
        if (this.#isLoading) return "The server is reading it…";
        if (this.#sent) return "Sending…";
        return this.#state.state === "running" ? "Stop the run to load another." : "";
    }

    #showForm() {
        const sources = this.#sources();
        const extras = sources.filter(({ role }) => role !== "network").length;
        const settings = extras + Number(this.#format.value !== "");
        const obstacle = this.#obstacle();
        const replaces = sources.length > 0 && this.#state?.state === "stopped";
        const isBusy = this.#gathering !== null || this.#isLoading;
        this.#form.classList.toggle("by-url", this.#byUrl.checked);
        setText("extras", settings > 0 ? `(${settings} set)` : "");
        setText("load-hint", obstacle || (replaces ? "Replaces these results." : ""));
        enable(this.#loadButton, !obstacle);
        this.#loadButton.classList.toggle("primary", sources.length > 0);
        setText(this.#clearButton, isBusy ? "Cancel" : "Clear");
        this.#clearButton.hidden = !isBusy && sources.length + settings === 0;
    }

    /** @param {AbortSignal} signal */
    async #gather(signal) {
        const sources = this.#sources();
        const ending = this.#format.value;
        const advice = this.#byUrl.checked ? "Give the network's URL." : "Choose a network's file.";
        if (sources[0]?.role !== "network") throw new Error(advice);
        const files = sources.map(async ({ role, source }) => {
            const { name, bytes } =
                source instanceof File ? await readFile(source) : await fetchFile(source, signal);
            return { role, name: role === "network" ? withEnding(name, ending) : name, bytes };
        });
        return pack(await Promise.all(files));
    }

    async #load() {
        const gathering = (this.#gathering = new AbortController());
        setText("load-error", "");
        setText("load-notes", "");
        this.#showForm();
        try {
            const upload = await this.#gather(gathering.signal);
            gathering.signal.throwIfAborted();
            if (!this.#socket.sendRaw(upload)) throw new Error("There is no connection.");
            this.#sent = { replaces: this.#state?.problem?.id, isInDoubt: false };
        } catch (error) {
            if (!gathering.signal.aborted)
                setText("load-error", error instanceof Error ? error.message : `${error}`);
        }
        gathering.abort();
        this.#gathering = null;
        this.#showForm();
    }
}
