// A form with data-confirm asks that question before it is sent. The confirmation page gets its files back.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const field of document.querySelectorAll("[type=file][data-base64]")) {
  const bytes = Uint8Array.from(atob(field.dataset.base64), (character) => character.charCodeAt(0));
  const transfer = new DataTransfer();
  transfer.items.add(new File([bytes], field.dataset.filename));
  field.files = transfer.files;
  field.closest("label").hidden = true;
}

// Going back keeps what was typed into the form, which loading its page again would not.
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (history.length < 2) return;
  event.preventDefault();
  history.back();
});
