// A form with data-confirm asks before it is sent.
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// An open menu would otherwise cover whatever is clicked or focused next.
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => {
    if (!event.target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
  });
}
