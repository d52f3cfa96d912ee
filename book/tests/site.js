// What the built book holds, and the command to check it against.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { checkout, site } from "./browser.js";

export const pages = readdirSync(site, { recursive: true })
    .filter((file) => file.endsWith(".html"))
    .map((file) => ({ address: file.replaceAll(path.sep, "/"), html: readFileSync(path.join(site, file), "utf8") }));

/** Runs a line that starts with `poolproof`, and returns what it prints. */
export function runCommand(line) {
    const [, ...args] = line.split(" ");
    return execFileSync(path.join(checkout, "target", "debug", "poolproof"), args, { encoding: "utf8", input: "" });
}
