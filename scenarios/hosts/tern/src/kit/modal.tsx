import { useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react';
import { holdTab, restoreFocus } from '../lib/focus';
import './modal.css';

interface ModalProps {
  label: string;
  placement: 'centre' | 'top' | 'left' | 'right';
  role?: 'alertdialog';
  describedBy?: string;
  /** A selector for the element that takes focus. Without one, the first control does. */
  initialFocus?: string;
  onClose: () => void;
  children: ReactNode;
}

/** The base of every overlay: takes focus, holds it, closes on Escape and gives it back. */
export function Modal({
  label,
  placement,
  role,
  describedBy,
  initialFocus,
  onClose,
  children,
}: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const requestClose = useEffectEvent(onClose);

  useLayoutEffect(() => {
    const dialog = ref.current!;
    const opener = document.activeElement;
    const listeners = new AbortController();

    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented) return;
      if (event.key === 'Tab') holdTab(event, dialog);
      if (event.key === 'Escape') dismiss(event);
    }

    function onMouseDown(event: MouseEvent) {
      // Content fills the dialog, so only the backdrop reports the dialog itself as its target.
      if (event.target === dialog) dismiss(event);
    }

    function dismiss(event: Event) {
      event.preventDefault();
      requestClose();
    }

    dialog.showModal();
    if (initialFocus) dialog.querySelector<HTMLElement>(initialFocus)?.focus();
    document.addEventListener('keydown', onKeyDown, { signal: listeners.signal });
    dialog.addEventListener('mousedown', onMouseDown, { signal: listeners.signal });
    dialog.addEventListener('cancel', dismiss, { signal: listeners.signal });

    return () => {
      listeners.abort();
      dialog.close();
      restoreFocus(opener);
    };
  }, [initialFocus]);

  return (
    <dialog
      ref={ref}
      className={`modal modal--${placement}`}
      role={role}
      aria-label={label}
      aria-describedby={describedBy}
    >
      {children}
    </dialog>
  );
}
