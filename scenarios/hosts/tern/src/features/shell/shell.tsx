import { IconButton } from '../../kit/icon-button';
import { useSession } from '../account/session-store';
import { useShortcuts } from '../shortcuts/use-shortcuts';
import { OverlayHost } from './overlay-host';
import { useOverlay } from './overlay-store';
import { Routes } from './routes';
import { Sidebar } from './sidebar';
import './shell.css';

export function Shell() {
  const { account, workspace } = useSession();
  const { open } = useOverlay();
  useShortcuts();

  return (
    <div className="shell" data-density={account.preferences.density}>
      <a className="shell__skip" href="#main">
        Skip to content
      </a>
      <header className="shell__bar">
        <IconButton
          icon="menu"
          label="Open menu"
          aria-haspopup="dialog"
          onClick={() => open({ kind: 'navigation' })}
        />
        <span className="truncate">{workspace.name}</span>
      </header>
      <aside className="shell__sidebar" aria-label="Sidebar">
        <Sidebar />
      </aside>
      <main id="main" className="shell__main" tabIndex={-1}>
        <Routes />
      </main>
      <OverlayHost />
    </div>
  );
}
