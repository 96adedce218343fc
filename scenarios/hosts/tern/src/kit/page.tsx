import type { ReactNode } from 'react';
import { usePageTitle } from '../lib/use-page-title';
import { Count } from './count';
import './page.css';

interface PageProps {
  title: string;
  count?: number;
  description?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Page({ title, count, description, action, children }: PageProps) {
  usePageTitle(title);

  return (
    <div className="page">
      <header className="page__header">
        <div className="page__heading">
          <h1>{title}</h1>
          {count !== undefined && <Count value={count} />}
        </div>
        {action}
        {description && <p className="page__description">{description}</p>}
      </header>
      {children}
    </div>
  );
}
