import { expect, type Locator, type Page } from "./harness";

export function textPane(page: Page): Locator {
    return page.getByRole("region", { name: "Text" }).locator(".cm-content");
}

/** Types at the very end of the text. */
export async function append(page: Page, text: string): Promise<void> {
    await textPane(page).focus();
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText(text);
    await expect(textPane(page)).toContainText(text.trim());
}
