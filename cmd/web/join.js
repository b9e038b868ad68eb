// The worker's page: it sees whether the browser will do, joins, and shows how the work goes.

import { enable, find, isEnabled, setText } from "./dom.js";
import { formatCost, formatCount, formatRoughly } from "./format.js";
import { guessDevice } from "./join-guess.js";
import { Member } from "./join-member.js";
import { Pod } from "./pod.js";

const pauseButton = find("pause", HTMLButtonElement);
const nameField = find("name", HTMLInputElement);
const deviceField = find("device", HTMLSelectElement);
const guess = guessDevice(navigator.userAgent, navigator.maxTouchPoints, screen.width);
const cores = navigator.hardwareConcurrency || 2;

/**
 * A browser may forbid storage, and the page then merely forgets.
 * @template T
 * @param {() => T} access
 */
function withStorage(access) {
    try {
        return access();
    } catch {
        return null;
    }
}

/** The identity that the form shows. */
function readForm() {
    const device = deviceField.value;
    nameField.placeholder = `${guess.system} ${device}`;
    const name = nameField.value.trim() || nameField.placeholder;
    return { name, device, system: guess.system, cores };
}

function fillForm() {
    nameField.value = withStorage(() => localStorage.getItem("pessimax.name")) ?? "";
    deviceField.value = withStorage(() => localStorage.getItem("pessimax.device")) ?? "";
    deviceField.value ||= guess.device;
    setText("system", `${guess.system}, ${formatCount(cores, "core")}`);
}

/** @param {Member} member */
function followForm(member) {
    const form = find("identity", HTMLFormElement);
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = () => {
        withStorage(() => {
            localStorage.setItem("pessimax.name", nameField.value);
            localStorage.setItem("pessimax.device", deviceField.value);
        });
        member.become(readForm());
    };
}

/**
 * It is stored only between two loads, or a duplicated tab would claim the same identity.
 * @param {Member} member
 */
function outlastReloads(member) {
    const key = `pessimax.${location.pathname}`;
    withStorage(() => Object.assign(member, JSON.parse(sessionStorage.getItem(key) ?? "{}")));
    withStorage(() => sessionStorage.removeItem(key));
    addEventListener("pagehide", () => {
        const { token, evaluations, paused } = member;
        const memory = JSON.stringify({ token, evaluations, paused });
        withStorage(() => sessionStorage.setItem(key, memory));
    });
}

/**
 * @param {Member} member
 * @returns {[status: string, tone: string, explanation: string]}
 */
function describe({ connection, name, paused, particles, restReason }) {
    if (connection === "ended") return ["Finished", "good", "The server has ended. Thank you."];
    if (connection === "lost") {
        const advice = "Trying to reach the server. If it was restarted, ask for its new link.";
        return ["Reconnecting", "warning", advice];
    }
    if (!name) return ["Connecting", "", "Joining the swarm."];
    if (paused) return ["Paused", "warning", "This device rests until you resume."];
    if (particles > 0) return ["Working", "busy", `Running ${formatCount(particles, "particle")}.`];
    if (restReason) return ["Waiting", "", `Nothing to do for now: ${restReason}.`];
    return ["Waiting", "", "There is no work for this device."];
}

/**
 * @param {string} status
 * @param {string} tone
 * @param {string} explanation
 */
function showStatus(status, tone, explanation) {
    find("status", HTMLElement).dataset.tone = tone;
    setText("status", status);
    setText("explanation", explanation);
    document.title = `${status} – Pessimax`;
}

/** @param {Member} member */
function show(member) {
    const { standing } = member;
    showStatus(...describe(member));
    setText("trouble", member.trouble);
    setText(pauseButton, member.paused ? "Resume" : "Pause");
    pauseButton.classList.toggle("primary", member.paused);
    enable(pauseButton, member.connection !== "ended");
    if (member.name) setText("known-as", member.name);
    setText("improvements", formatCount(standing?.improvements ?? 0));
    setText("evaluations", formatRoughly(member.evaluations));
    setText("rate", formatRoughly(member.rate));
    setText("particles", formatCount(member.particles));
    setText("cost", formatCost(standing?.cost ?? null));
    setText("bound", formatCost(standing?.bound ?? null));
    if (standing) setText("workers", formatCount(standing.workers, "device"));
}

/** Browsers that have no module workers do not look at the option. */
function startTicker() {
    let hasModules = false;
    const ticker = new Worker("join-ticker.js", {
        get type() {
            hasModules = true;
            return /** @type {const} */ ("module");
        },
    });
    if (!hasModules) throw new Error("its Web Workers cannot load modules");
    return new Promise((/** @type {(ticker: Worker) => void} */ resolve, reject) => {
        ticker.onmessage = () => resolve(ticker);
        ticker.onerror = () => reject(new Error("it could not start a Web Worker"));
    });
}

async function fetchParticle() {
    const response = await fetch("particle.wasm");
    if (!response.ok) throw new Error("it could not fetch the program");
    return WebAssembly.compile(await response.arrayBuffer());
}

async function join() {
    fillForm();
    const identity = readForm();
    const lack = ["WebAssembly", "Worker", "WebSocket"].find((name) => !Reflect.get(window, name));
    if (lack) throw new Error(`it has no ${lack}, or that is turned off`);
    showStatus("Connecting", "", "Joining the swarm.");
    const [ticker, module] = await Promise.all([startTicker(), fetchParticle()]);
    const member = new Member(module, await Pod.create(module), identity, () => show(member));
    outlastReloads(member);
    followForm(member);
    ticker.onmessage = () => member.tick();
    pauseButton.onclick = () => {
        if (isEnabled(pauseButton)) member.pause(!member.paused);
        show(member);
    };
}

join().catch((error) => {
    showStatus("Cannot run", "bad", "Reload the page, or try a recent Chrome, Firefox or Safari.");
    setText("trouble", `This browser cannot work for the swarm: ${error.message}.`);
    for (const part of document.querySelectorAll("[data-working]")) part.remove();
});
