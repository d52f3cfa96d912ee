// Takes the README's picture of a puzzle, one move before the lost wakeup.
import { test } from "node:test";

import { withPage } from "./browser.js";

test("the picture is taken", async () => {
    await withPage("lost-wakeups.html", async (page) => {
        const puzzle = page.locator("#puzzle-lost-wakeup");
        await puzzle.getByRole("button", { name: "Play" }).click();
        await puzzle.locator(".choice:focus").waitFor();
        await page.keyboard.type("2221");
        await puzzle.screenshot({ path: "player.png" });
    }, { viewport: { width: 1280, height: 1200 } });
});
