// The join link and its QR code.

import { find, setText, svg } from "./dom.js";

/** @import { Socket } from "./socket.js" */

const QUIET_MODULES = 4;
const CONFIRMATION_MS = 2000;

/** @param {URL} url */
function isLoopback(url) {
    return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(url.hostname);
}

/**
 * Others can reach the server where this browser did, unless that was on its own machine. Behind a
 * proxy the server does not know that address.
 * @param {string} panel This page's address, .../panel/SECRET/.
 * @param {string} offered The server's own idea, .../join/SECRET/.
 */
export function joinLink(panel, offered) {
    const link = new URL(offered);
    if (isLoopback(new URL(panel))) return link;
    const proxied = new URL(`../..${link.pathname}`, panel);
    proxied.username = proxied.password = "";
    return proxied;
}

export class Invitation {
    #socket;
    #field = find("link", HTMLInputElement);
    #code = find("qr", SVGSVGElement);
    #asked = "";

    /** @param {Socket} socket */
    constructor(socket) {
        this.#socket = socket;
        this.#field.addEventListener("focus", () => this.#field.select());
        const button = find("copy", HTMLButtonElement);
        button.addEventListener("click", async () => {
            setText(button, (await this.#copy()) ? "Copied" : "Selected");
            setTimeout(() => setText(button, "Copy"), CONFIRMATION_MS);
        });
    }

    /** The last connection may have taken the request for a code with it. */
    forget() {
        this.#asked = "";
    }

    /** @param {string} offered */
    show(offered) {
        const link = joinLink(location.href, offered);
        if (link.href === this.#asked) return;
        this.#field.value = this.#asked = link.href;
        find("local", HTMLElement).hidden = !isLoopback(link);
        this.#socket.send({ type: "qr", text: link.href });
    }

    /**
     * @param {string} text
     * @param {string[]} rows
     */
    showCode(text, rows) {
        if (text !== this.#asked) return;
        const runs = rows.flatMap((row, y) =>
            [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
        );
        const size = rows.length + 2 * QUIET_MODULES;
        this.#code.setAttribute("viewBox", `${-QUIET_MODULES} ${-QUIET_MODULES} ${size} ${size}`);
        this.#code.replaceChildren(svg("path", { d: runs.join("") }));
    }

    async #copy() {
        try {
            await navigator.clipboard.writeText(this.#field.value);
            return true;
        } catch {
            // There is no clipboard object on plain HTTP, which is how a LAN is served.
            this.#field.select();
            return document.execCommand("copy");
        }
    }
}
