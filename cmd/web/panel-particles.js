// The fields that say how many particles each type of device may run.

import { find, setText } from "./dom.js";
import { DEVICE_TYPES } from "./panel-messages.js";

/** @import { State } from "./panel-messages.js" */
/** @import { Socket } from "./socket.js" */

export class Allowances {
    #fields = DEVICE_TYPES.map((type) => ({ type, input: find(type, HTMLInputElement) }));
    /** @type {Partial<State["particles"]>} The server's last word. */
    #known = {};

    /** @param {Socket} socket */
    constructor(socket) {
        for (const { type, input } of this.#fields) {
            // Each goes alone, so that it does not undo what another panel did to the rest.
            input.addEventListener("change", () => {
                if (input.validity.valid)
                    socket.send({ type: "particles", [type]: input.valueAsNumber });
                this.#check();
            });
        }
    }

    /**
     * A field follows a change at the server once it has lost the focus, so typing is not undone.
     * @param {State["particles"]} particles
     * @param {boolean} online
     */
    show(particles, online) {
        for (const { type, input } of this.#fields) {
            const inUse = input === document.activeElement && type in this.#known;
            if (particles[type] !== this.#known[type] && !inUse) {
                input.valueAsNumber = this.#known[type] = particles[type];
                this.#check();
            }
            input.readOnly = !online;
        }
        if (!online) this.#known = {};
    }

    #check() {
        for (const { input } of this.#fields)
            input.setAttribute("aria-invalid", `${!input.validity.valid}`);
        const wrong = this.#fields.find(({ input }) => !input.validity.valid);
        const advice = wrong && `a whole number from 0 to ${wrong.input.max}`;
        setText("particles-error", wrong ? `Particles per ${wrong.type}: give ${advice}.` : "");
    }
}
