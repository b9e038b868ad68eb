// What the server tells the panel; see pessimax-protocol(7).

/** @typedef {"desktop" | "laptop" | "tablet" | "phone"} DeviceType */

/**
 * @typedef {object} Device
 * @property {number} id
 * @property {string} name
 * @property {DeviceType} device
 * @property {string} system
 * @property {number} cores
 * @property {number} particles
 * @property {boolean} paused
 * @property {boolean} connected
 * @property {number | null} rate
 * @property {number | null} best
 * @property {number} improvements
 */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {"empty" | "loading" | "ready" | "running" | "stopped"} state
 * @property {"optimal" | "gap" | "limit" | "panel" | null} ending
 * @property {{id: number, name: string, nodes: number, arcs: number, scenarios: number} | null}
 *     problem
 * @property {number} seconds
 * @property {number | null} limit
 * @property {number | null} cost
 * @property {number | null} bound
 * @property {number | null} gap
 * @property {number} evaluations
 * @property {Record<DeviceType, number>} particles
 * @property {string} join
 * @property {Device[]} workers
 */

/**
 * @typedef {object} Solution
 * @property {number} seconds
 * @property {number} cost
 * @property {number | null} bound
 * @property {number | null} worker
 * @property {string} name
 * @property {DeviceType | "start" | "bound"} device
 */

/**
 * @typedef {State
 *     | {type: "solutions", problem: number, from: number, items: Solution[]}
 *     | {type: "qr", text: string, rows: string[]}
 *     | {type: "error" | "note", message: string}
 *     | {type: "bye"}} Message
 */

/** @type {DeviceType[]} */
export const DEVICE_TYPES = ["desktop", "laptop", "tablet", "phone"];
