import { Modal } from '../../kit/modal';
import { PreferencesEditor } from '../account/preferences-editor';
import { LabelEditor } from '../labels/label-editor';
import { RemoveLabelDialog } from '../labels/remove-label-dialog';
import { Palette } from '../palette/palette';
import { ShortcutsDialog } from '../shortcuts/shortcuts-dialog';
import { RemoveTaskDialog } from '../tasks/remove-task-dialog';
import { TaskEditor } from '../tasks/task-editor';
import { useOverlay } from './overlay-store';
import { Sidebar } from './sidebar';

export function OverlayHost() {
  const { overlay, close } = useOverlay();
  if (!overlay) return null;

  switch (overlay.kind) {
    case 'task-editor':
      return <TaskEditor task={overlay.task} onClose={close} />;
    case 'remove-task':
      return <RemoveTaskDialog task={overlay.task} onClose={close} />;
    case 'label-editor':
      return <LabelEditor label={overlay.label} onClose={close} />;
    case 'remove-label':
      return <RemoveLabelDialog label={overlay.label} onClose={close} />;
    case 'preferences':
      return <PreferencesEditor onClose={close} />;
    case 'palette':
      return <Palette onClose={close} />;
    case 'shortcuts':
      return <ShortcutsDialog onClose={close} />;
    case 'navigation':
      return (
        <Modal label="Menu" placement="left" onClose={close}>
          <Sidebar onClose={close} />
        </Modal>
      );
  }
}
