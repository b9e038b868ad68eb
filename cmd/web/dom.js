// Finding, making and filling elements. Text never goes in as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
    return element;
}

/**
 * Unchanged text is left alone, so that it stays selected and is not read aloud again.
 * @param {Node | string} target A node, or an element's id.
 * @param {string} text
 */
export function setText(target, text) {
    const node = typeof target === "string" ? find(target, Element) : target;
    if (node.textContent !== text) node.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function html(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    element.append(...children);
    return element;
}

/**
 * Unlike `disabled`, this does not take the keyboard's focus away.
 * @param {Element} control
 * @param {boolean} enabled
 */
export function enable(control, enabled) {
    control.setAttribute("aria-disabled", `${!enabled}`);
}

/** @param {Element} control */
export function isEnabled(control) {
    return control.getAttribute("aria-disabled") !== "true";
}
