import type { ComponentProps, MouseEvent } from 'react';
import { navigate } from '../lib/router';

interface LinkProps extends ComponentProps<'a'> {
  href: string;
}

export function Link({ href, onClick, children, ...props }: LinkProps) {
  function follow(event: MouseEvent<HTMLAnchorElement>) {
    // Modified clicks open tabs and windows, which is the browser's job.
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    onClick?.(event);
    navigate(href);
  }

  return (
    <a href={href} onClick={follow} {...props}>
      {children}
    </a>
  );
}
