// What every script of the book uses. A browser refuses modules on a page read from disk, so these
// are plain scripts that share one scope, in the order of `additional-js` in book.toml.
"use strict";

/**
 * Makes an element. A string among `children` is inserted as text, never as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} label
 * @returns {HTMLButtonElement}
 */
function button(className, action, ...label) {
    const made = element("button", className, ...label);
    made.type = "button";
    made.addEventListener("click", action);
    return made;
}

/**
 * Text in which backticks mark code, as the checker writes it.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function withCode(text) {
    return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** @type {Map<string, (data: unknown) => void>} */
const dataAwaited = new Map();
/** @type {Map<string, Promise<unknown>>} */
const dataRequested = new Map();

/**
 * Loads, once, what the builder exported under `name`.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
function loadData(name) {
    const request = dataRequested.get(name) ?? new Promise((resolve, reject) => {
        dataAwaited.set(name, resolve);
        const script = element("script", "");
        script.src = `${path_to_root}data/${name}.js`;
        script.onerror = () => reject(new Error(`data/${name}.js is missing from this copy of the book.`));
        document.head.append(script);
    });
    dataRequested.set(name, request);
    return request;
}

/**
 * Each file in `data/` is one call of this.
 * @param {string} name
 * @param {unknown} data
 * @returns {void}
 */
function dataArrived(name, data) {
    dataAwaited.get(name)?.(data);
}
