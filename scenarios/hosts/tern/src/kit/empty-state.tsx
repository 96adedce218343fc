import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon';
import './empty-state.css';

interface EmptyStateProps {
  icon: IconName;
  tint?: 'teal' | 'rust';
  title: string;
  description: string;
  /** The one next step. */
  action: ReactNode;
}

export function EmptyState({ icon, tint = 'teal', title, description, action }: EmptyStateProps) {
  return (
    <div className="empty-state">
      <span className="empty-state__icon" data-tint={tint}>
        <Icon name={icon} />
      </span>
      <h2 className="empty-state__title">{title}</h2>
      <p className="empty-state__description">{description}</p>
      {action}
    </div>
  );
}
