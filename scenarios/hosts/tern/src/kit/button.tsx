import type { ComponentProps } from 'react';
import { Icon, type IconName } from './icon';
import './button.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  icon?: IconName;
  busy?: boolean;
}

export function Button({
  variant = 'secondary',
  icon,
  busy,
  disabled,
  children,
  ...props
}: ButtonProps) {
  return (
    <button
      type="button"
      className={`button button--${variant}`}
      disabled={busy || disabled}
      aria-busy={busy}
      {...props}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
