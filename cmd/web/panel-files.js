// A problem's files: read from the disk or fetched by this browser, and packed for the server.

/** @typedef {{name: string, bytes: Blob}} Content */

const MOST_BYTES = 64 * 2 ** 20;
const TOO_LARGE = "over 64 MiB, the most that can be uploaded; name it to bpso-serve instead";
const KNOWN_ENDING = /\.(csv|tsv|mod|lp|mps)(\.gz)?$/i;

/**
 * A copy, since a file that changed while it was being sent would break the connection.
 * @param {File} file
 * @returns {Promise<Content>}
 */
export async function readFile(file) {
    if (file.size > MOST_BYTES) throw new Error(`${file.name}: ${TOO_LARGE}.`);
    try {
        return { name: file.name, bytes: new Blob([await file.arrayBuffer()]) };
    } catch (cause) {
        const why = "it cannot be read, or has changed since it was chosen; choose it again";
        throw new Error(`${file.name}: ${why}.`, { cause });
    }
}

/** @param {string} text */
function parseAddress(text) {
    if (!/^https?:\/\//i.test(text))
        throw new Error(`${text}: a URL must begin with https:// or http://.`);
    let url;
    try {
        url = new URL(text);
    } catch (cause) {
        throw new Error(`${text}: this is not a URL.`, { cause });
    }
    if (url.username || url.password)
        throw new Error(`${url.host}: passwords are not sent; download the file and upload it.`);
    return url;
}

/** @param {URL} url */
function lastName(url) {
    const name = url.pathname.split("/").filter(Boolean).pop() ?? url.hostname;
    try {
        return decodeURIComponent(name);
    } catch {
        return name;
    }
}

/**
 * A browser does not tell a page why a fetch failed.
 * @param {URL} url
 */
function whyRefused(url) {
    if (location.protocol === "https:" && url.protocol === "http:")
        return "a page on https may not fetch from http; try https://, or upload the file";
    return (
        "this browser could not fetch it. Either the site cannot be reached, or it does not let " +
        "other pages read its files (CORS). Download the file and upload it instead"
    );
}

/**
 * @param {Response} response
 * @param {URL} url
 */
async function readBody(response, url) {
    const reader = response.body?.getReader();
    const pieces = [];
    for (let size = 0; reader; ) {
        const { done, value } = await reader.read().catch((cause) => {
            throw new Error(`${url}: the download broke off; try again.`, { cause });
        });
        if (done) break;
        if ((size += value.length) > MOST_BYTES) throw new Error(`${url}: ${TOO_LARGE}.`);
        pieces.push(value);
    }
    return new Blob(pieces);
}

/**
 * No cookie goes with the request, and no Referer, which would hold the panel's secret.
 * @param {string} address
 * @param {AbortSignal} signal To be aborted after a failure, which may leave the download running.
 * @returns {Promise<Content>}
 */
export async function fetchFile(address, signal) {
    const url = parseAddress(address);
    const response = await fetch(url, {
        credentials: "omit",
        referrerPolicy: "no-referrer",
        cache: "no-store",
        signal,
    }).catch((cause) => {
        throw new Error(`${url}: ${whyRefused(url)}.`, { cause });
    });
    const answer = `${response.status} ${response.statusText}`.trim();
    if (!response.ok) throw new Error(`${url}: the site answers ${answer}.`);
    const bytes = await readBody(response, url);
    if (/^\s*<(!doctype html|html)/i.test(await bytes.slice(0, 256).text()))
        throw new Error(`${url}: this is a web page; give the address of the raw file.`);
    const names = [url, new URL(response.url)].map(lastName);
    return { name: names.find((name) => KNOWN_ENDING.test(name)) ?? names[0], bytes };
}

/**
 * The server goes by a network's name, so a chosen format becomes its ending.
 * @param {string} name
 * @param {string} ending Such as ".mod", or "" for no choice.
 */
export function withEnding(name, ending) {
    const [, stem, zipped = ""] = /^(.*?)(\.gz)?$/is.exec(name) ?? [];
    return stem.endsWith(ending) ? name : stem + ending + zipped;
}

/**
 * The upload of pessimax-protocol(7).
 * @param {(Content & {role: string})[]} files
 */
export function pack(files) {
    const listed = files.map(({ role, name, bytes }) => ({ role, name, size: bytes.size }));
    const head = new Blob([JSON.stringify({ files: listed })]);
    const length = new DataView(new ArrayBuffer(4));
    length.setUint32(0, head.size, true);
    const upload = new Blob([length, head, ...files.map(({ bytes }) => bytes)]);
    if (upload.size > MOST_BYTES) throw new Error(`The problem is ${TOO_LARGE}.`);
    return upload;
}
