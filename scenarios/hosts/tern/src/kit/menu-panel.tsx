import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Icon } from './icon';
import { useAnchoredPopover } from './use-anchored-popover';
import './menu.css';

export interface MenuItem {
  id: string;
  label: string;
  icon?: ReactNode;
  checked?: boolean;
  destructive?: boolean;
  onSelect: () => void;
}

export interface MenuSection {
  title?: string;
  /** Checkboxes keep the menu open, so that several can be ticked in one visit. */
  kind?: 'checkbox' | 'radio';
  items: MenuItem[];
}

interface MenuPanelProps {
  label: string;
  sections: MenuSection[];
  anchor: HTMLElement;
  align: 'start' | 'end';
  columns: 1 | 2;
  onClose: () => void;
}

export function MenuPanel({ label, sections, anchor, align, columns, onClose }: MenuPanelProps) {
  const ref = useRef<HTMLDivElement>(null);
  useAnchoredPopover(ref, { anchor, align, onClose });

  function close() {
    anchor.focus();
    onClose();
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const items = [...event.currentTarget.querySelectorAll('button')];
    const index = items.findIndex((item) => item === document.activeElement);
    const next = (index + 1) % items.length;
    const previous = Math.max(index, 0) - 1;
    const moves: Record<string, number> = {
      ArrowDown: next,
      ArrowUp: previous,
      Tab: event.shiftKey ? previous : next,
      Home: 0,
      End: -1,
    };
    const move = moves[event.key];

    if (event.key === 'Escape') close();
    else if (move !== undefined) items.at(move)?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={ref}
      className="menu"
      data-columns={columns}
      popover="manual"
      role="menu"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      {sections.map(({ title, kind, items }, index) => (
        <div key={title ?? index} className="menu__section" role="group" aria-label={title}>
          {title && (
            <div className="menu__title" aria-hidden="true">
              {title}
            </div>
          )}
          {items.map((item) => (
            <button
              key={item.id}
              type="button"
              className="menu__item"
              data-destructive={item.destructive}
              role={`menuitem${kind ?? ''}`}
              aria-checked={item.checked}
              onClick={() => {
                if (kind !== 'checkbox') close();
                item.onSelect();
              }}
            >
              {item.icon}
              <span className="menu__label truncate">{item.label}</span>
              {item.checked && <Icon name="check" tint="teal" />}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}
