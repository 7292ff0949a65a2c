"use strict";

for (const form of document.forms) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const shown = form.querySelector("pre");
    try {
      const reply = await ask(form.dataset.path, form.querySelector("textarea")?.value);
      shown.textContent = `${reply.status}\n${JSON.stringify(await reply.json(), null, 2)}`;
    } catch {
      shown.textContent = "The server does not answer. Is `sfdetect serve` still running?";
    }
    shown.hidden = false;
  });
}
