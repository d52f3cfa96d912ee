// Every puzzle, against the command.
import assert from "node:assert/strict";
import { test } from "node:test";

import { urlOf, withPage } from "./browser.js";
import { pages, runCommand } from "./site.js";

const puzzles = pages
    .filter(({ address }) => address !== "print.html")
    .flatMap(({ address, html }) => [...html.matchAll(/data-puzzle="(.*?)"/g)].map(([, name]) => ({ address, name })));

async function start(page, name) {
    const puzzle = page.locator(`#puzzle-${name}`);
    await puzzle.getByRole("button", { name: "Play" }).click();
    await puzzle.locator(".choice").first().waitFor();
    return puzzle;
}

const commandOf = (puzzle) => puzzle.locator(".command").innerText();
const replayed = (command) => JSON.parse(runCommand(`${command} --json`));
const withoutLayout = (text) => text.replaceAll("`", "").replace(/\s+/g, " ");

/** Plays whole games with seeded choices. Returns the command and the diagnosis of each. */
function playAtRandom(puzzle, games) {
    let seed = 1;
    return Array.from({ length: games }, () => {
        [...puzzle.querySelectorAll(".control")].find((control) => control.textContent === "Reset").click();
        for (let choices; (choices = puzzle.querySelectorAll(".choice")).length; ) {
            seed = (seed * 48271) % 2147483647;
            choices[seed % choices.length].click();
        }
        const kind = puzzle.querySelector(".diagnosis b")?.textContent.slice(0, -2).replace(" ", "-");
        return [puzzle.querySelector(".command").textContent, kind ?? null];
    });
}

async function checkRandomGames(puzzle) {
    for (const [command, failure] of await puzzle.evaluate(playAtRandom, 3)) {
        assert.equal(replayed(command).failure, failure, command);
    }
}

async function winAndReplay(page, name) {
    const puzzle = await start(page, name);
    while (await puzzle.locator(".choice").count()) {
        await page.keyboard.press("h");
        await puzzle.locator(".hinted").click();
    }
    const diagnosis = await puzzle.locator(".won .diagnosis").innerText();
    const report = runCommand(await commandOf(puzzle));
    assert(withoutLayout(report).startsWith(withoutLayout(diagnosis)), `${diagnosis}\n${report}`);
    await checkRandomGames(puzzle);

    await puzzle.locator(".group").getByText("The fix").click();
    assert.match(await puzzle.locator(".goal").innerText(), /cannot be won.* all [\d,]+ of its states/);
    await checkRandomGames(puzzle);
}

test("every puzzle is won by clicking, and replays to the same failure", async (all) => {
    assert(puzzles.length >= 12);
    await withPage("index.html", async (page) => {
        for (const { address, name } of puzzles) {
            if (!page.url().startsWith(urlOf(address))) await page.goto(urlOf(address));
            await all.test(name, () => winAndReplay(page, name));
        }
    });
});

test("a puzzle loads only when it is asked for, and is played by the keyboard alone", async () => {
    await withPage("lost-wakeups.html", async (page) => {
        const puzzle = page.locator("#puzzle-lost-wakeup");
        assert.equal(await page.locator("script[src*='data/puzzle-']").count(), 0);
        await puzzle.getByRole("button", { name: "Play" }).press("Enter");
        await puzzle.locator(".choice:focus").waitFor();
        const atStart = await commandOf(puzzle);

        await page.keyboard.type("11h");
        assert.match(await puzzle.locator(".message").innerText(), /Nothing can go wrong from here\. Undo 2 moves/);
        await page.keyboard.type("uu");
        assert.equal(await commandOf(puzzle), atStart);
        await page.keyboard.type("1r22211");
        assert(await puzzle.locator(".won").isVisible());
        await page.keyboard.press("Enter");
        await page.keyboard.press("h");
        assert.match(await puzzle.locator(".message").innerText(), /none leads to a failure/);
    });
});

test("a game in progress is shared by its address, and goes on in the terminal", async () => {
    await withPage("lost-wakeups.html", async (page) => {
        const puzzle = await start(page, "lost-wakeup");
        await page.keyboard.type("222");
        const command = await commandOf(puzzle);
        assert(runCommand(command).trimEnd().endsWith(command));

        const copy = async (label) => {
            await puzzle.getByRole("button", { name: label }).click();
            await puzzle.getByRole("button", { name: `${label} ✓` }).waitFor();
            return page.evaluate(() => navigator.clipboard.readText());
        };
        assert.equal(await copy("Copy command"), command);
        const link = await copy("Copy link");
        assert.equal(link, page.url());
        await page.goto(urlOf("index.html"));
        await page.goto(link);
        assert.equal(await commandOf(puzzle), command);
    }, { permissions: ["clipboard-read", "clipboard-write"] });
});

test("an address whose schedule does not fit says so", async () => {
    await withPage("index.html", async (page) => {
        for (const schedule of ["v1-000000-ab3a2b", "v1-70f186-a99999999999", "<img src=gone>", ""]) {
            await page.goto(urlOf("index.html"));
            await page.goto(urlOf(`lost-wakeups.html#play=lost-wakeup/${schedule}`));
            await page.locator("#puzzle-lost-wakeup .message", { hasText: "no way through this puzzle" }).waitFor();
        }
    });
});
