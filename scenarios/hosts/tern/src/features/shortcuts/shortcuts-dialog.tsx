import { IconButton } from '../../kit/icon-button';
import { Keys } from '../../kit/keys';
import { Modal } from '../../kit/modal';
import { useSession } from '../account/session-store';
import { SHORTCUTS } from './shortcuts';
import './shortcuts-dialog.css';

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  const { singleKeyShortcuts } = useSession().account.preferences;

  return (
    <Modal label="Keyboard shortcuts" placement="centre" onClose={onClose}>
      <div className="shortcuts">
        <div className="shortcuts__header">
          <h2>Keyboard shortcuts</h2>
          <IconButton icon="close" label="Close shortcuts" onClick={onClose} />
        </div>
        <dl>
          {SHORTCUTS.map(({ keys, title }) => (
            <div key={keys} className="shortcuts__row">
              <dt>{title}</dt>
              <dd>
                <Keys keys={keys} />
              </dd>
            </div>
          ))}
        </dl>
        <p className="shortcuts__note">
          Single-key shortcuts are {singleKeyShortcuts ? 'on' : 'off'}. Change this in your
          preferences.
        </p>
      </div>
    </Modal>
  );
}
