import { Count } from '../../kit/count';
import { Icon } from '../../kit/icon';
import { IconButton } from '../../kit/icon-button';
import { Keys } from '../../kit/keys';
import { Link } from '../../kit/link';
import { Logo } from '../../kit/logo';
import { AccountMenu } from '../account/account-menu';
import { useSession } from '../account/session-store';
import { PALETTE_KEYS } from '../shortcuts/shortcuts';
import { useOverlay } from './overlay-store';
import { useSidebarSections } from './use-sidebar-sections';
import './sidebar.css';

/** `onClose` is given on phones, where the sidebar is an overlay. */
export function Sidebar({ onClose }: { onClose?: () => void }) {
  const { workspace } = useSession();
  const { open } = useOverlay();
  const sections = useSidebarSections();

  return (
    <div className="sidebar">
      <div className="sidebar__workspace">
        <Logo />
        <span className="sidebar__name truncate">{workspace.name}</span>
        {onClose && <IconButton icon="close" label="Close menu" onClick={onClose} />}
      </div>

      <button
        type="button"
        className="sidebar__palette"
        aria-haspopup="dialog"
        onClick={() => open({ kind: 'palette' })}
      >
        <Icon name="search" />
        <span className="sidebar__name truncate">Find anything</span>
        <Keys keys={PALETTE_KEYS} />
      </button>

      <nav className="sidebar__nav" aria-label="Main">
        {sections.map(({ title, links }) => (
          <div key={title}>
            <p className="sidebar__title">{title}</p>
            <ul aria-label={title}>
              {links.map(({ name, icon, href, current, count }) => (
                <li key={name}>
                  <Link
                    className="sidebar__link"
                    href={href}
                    aria-current={current ? 'page' : undefined}
                    onClick={onClose}
                  >
                    <Icon name={icon} />
                    <span className="sidebar__name truncate">{name}</span>
                    {count !== undefined && <Count value={count} />}
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>

      <AccountMenu />
    </div>
  );
}
