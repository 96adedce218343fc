import { useEffectEvent, useLayoutEffect, type RefObject } from 'react';

const GAP = 4;
const MARGIN = 8;

interface Options {
  anchor: HTMLElement;
  align: 'start' | 'end';
  onClose: () => void;
}

/** Shows a popover beside its anchor, in the top layer so that no ancestor can clip it. */
export function useAnchoredPopover(
  ref: RefObject<HTMLElement | null>,
  { anchor, align, onClose }: Options,
) {
  const requestClose = useEffectEvent(onClose);

  useLayoutEffect(() => {
    const popover = ref.current!;
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    const reposition = () => place(popover, anchor, align);

    function closeIfOutside(event: Event) {
      const path = event.composedPath();
      if (!path.includes(popover) && !path.includes(anchor)) requestClose();
    }

    popover.showPopover();
    reposition();
    popover.querySelector('button')?.focus({ preventScroll: true });

    window.addEventListener('resize', reposition, options);
    window.addEventListener('scroll', reposition, options);
    window.addEventListener('pointerdown', closeIfOutside, options);
    window.addEventListener('focusin', closeIfOutside, options);
    return () => listeners.abort();
  }, [ref, anchor, align]);
}

function place(popover: HTMLElement, anchor: HTMLElement, align: Options['align']) {
  const box = anchor.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const roomBelow = clientHeight - box.bottom - GAP - MARGIN;
  const roomAbove = box.top - GAP - MARGIN;
  const opensBelow = popover.scrollHeight <= roomBelow || roomBelow >= roomAbove;
  popover.style.maxHeight = `${opensBelow ? roomBelow : roomAbove}px`;

  const { offsetWidth: width, offsetHeight: height } = popover;
  const left = align === 'start' ? box.left : box.right - width;
  popover.style.left = `${Math.max(MARGIN, Math.min(left, clientWidth - width - MARGIN))}px`;
  popover.style.top = `${opensBelow ? box.bottom + GAP : box.top - GAP - height}px`;
}
