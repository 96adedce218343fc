import { useState, type ComponentProps, type ReactNode } from 'react';
import { MenuPanel, type MenuSection } from './menu-panel';

interface MenuProps {
  label: string;
  sections: MenuSection[];
  align?: 'start' | 'end';
  columns?: 1 | 2;
  /** Renders the button that opens the menu. Spread the props onto it. */
  children: (trigger: ComponentProps<'button'>) => ReactNode;
}

export function Menu({ label, sections, align = 'start', columns = 1, children }: MenuProps) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);

  return (
    <>
      {children({
        'aria-haspopup': 'menu',
        'aria-expanded': anchor !== null,
        onClick: (event) => setAnchor(anchor ? null : event.currentTarget),
        onKeyDown: (event) => {
          if (event.key !== 'ArrowDown') return;
          event.preventDefault();
          setAnchor(event.currentTarget);
        },
      })}
      {anchor && (
        <MenuPanel
          label={label}
          sections={sections}
          anchor={anchor}
          align={align}
          columns={columns}
          onClose={() => setAnchor(null)}
        />
      )}
    </>
  );
}
