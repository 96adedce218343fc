const find = (selector) => document.querySelector(selector);
const tell = (words) => (find('#slate-trouble').textContent = `! not done · ${words}`);

document.addEventListener('keydown', ({ key, target, altKey, ctrlKey, metaKey }) => {
  if (!/^\d$/.test(key) || altKey || ctrlKey || metaKey || target.closest('form') || !find('#digits')?.checked) return;
  find(`[data-digit="${key}"]`)?.click();
});

document.addEventListener('htmx:sendError', () => tell('no connection'));
document.addEventListener('htmx:timeout', () => tell('no answer in time'));
document.addEventListener('htmx:responseError', ({ detail: { xhr } }) => {
  tell(xhr.getResponseHeader('Content-Type')?.startsWith('text/plain') ? xhr.responseText : 'something went wrong');
});

// A struck row takes its focus with it, and the way back is the likeliest next step.
document.addEventListener('htmx:afterRequest', () => {
  if (document.activeElement === document.body) (find('#take-back') ?? find('#slate')).focus({ preventScroll: true });
});

document.addEventListener('htmx:afterSettle', ({ target }) => {
  if (!target.matches('.editing')) return;
  for (const element of [target, document.activeElement]) element.scrollIntoView({ block: 'nearest' });
  document.activeElement.select?.();
});
