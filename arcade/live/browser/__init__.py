"""Web pages as worlds: benchmark tasks in a headless Chromium, and a person's own tab."""
