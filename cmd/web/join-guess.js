// What kind of device this is, as far as its browser lets on.

/** @type {[string, RegExp][]} The first match counts, since Android calls itself Linux too. */
const SYSTEMS = [
    ["Android", /Android/],
    ["iOS", /iPhone|iPod/],
    ["iPadOS", /iPad/],
    ["ChromeOS", /CrOS/],
    ["Windows", /Windows/],
    ["macOS", /Macintosh/],
    ["Linux", /Linux/],
    ["BSD", /BSD/],
];

// In CSS pixels. Laptops with more real ones scale them.
const WIDEST_LAPTOP = 1800;

/**
 * @param {string} agent
 * @param {number} touchPoints
 * @param {number} screenWidth
 * @returns {{system: string, device: string}}
 */
export function guessDevice(agent, touchPoints, screenWidth) {
    const system = SYSTEMS.find(([, sign]) => sign.test(agent))?.[0] ?? "Unknown";
    // An iPad passes for a Mac, but no Mac has a touch screen.
    if (system === "iPadOS" || (system === "macOS" && touchPoints > 1)) {
        return { system: "iPadOS", device: "tablet" };
    }
    if (/Mobi/.test(agent)) return { system, device: "phone" };
    if (system === "Android") return { system, device: "tablet" };
    return { system, device: screenWidth > WIDEST_LAPTOP ? "desktop" : "laptop" };
}
