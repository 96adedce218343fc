const FOCUSABLE = 'a[href], button, input, select, textarea, [tabindex]';

/** Wraps Tab at either end, where a native dialog would let it leave for the browser's own UI. */
export function holdTab(event: KeyboardEvent, container: HTMLElement) {
  const stops = [...container.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (element) => element.tabIndex >= 0 && !element.matches(':disabled'),
  );
  const [edge, next] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];

  if (document.activeElement === edge || document.activeElement === container) {
    event.preventDefault();
    next?.focus();
  }
}

/** Gives focus back. If a re-render took the element away, finds its namesake or else the page. */
export function restoreFocus(element: Element | null) {
  if (element instanceof HTMLElement) element.focus();

  requestAnimationFrame(() => {
    if (document.activeElement !== document.body || element?.isConnected) return;
    const namesake = element?.id ? document.getElementById(element.id) : null;
    (namesake ?? document.getElementById('main'))?.focus({ preventScroll: !namesake });
  });
}
