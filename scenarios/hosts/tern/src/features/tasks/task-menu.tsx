import { Icon } from '../../kit/icon';
import { IconButton } from '../../kit/icon-button';
import { Menu } from '../../kit/menu';
import type { MenuSection } from '../../kit/menu-panel';
import { useToast } from '../../kit/toast';
import { toProblem } from '../../lib/api';
import { restoreFocus } from '../../lib/focus';
import { formatFailure, quote } from '../../lib/format';
import type { Status, Task } from '../../lib/types';
import { useOverlay } from '../shell/overlay-store';
import { STATUS_OPTIONS } from './task-options';
import { useTasks } from './tasks-store';

export function TaskMenu({ task }: { task: Task }) {
  const { open } = useOverlay();
  const { moveTask } = useTasks();
  const toast = useToast();
  const label = `Actions for ${quote(task.title)}`;

  async function move(status: Status) {
    try {
      await moveTask(task, status);
      // Moving to another group rebuilds the row, and with it the focused button.
      restoreFocus(document.activeElement);
    } catch (error) {
      toast(formatFailure(`move ${quote(task.title)}`, toProblem(error).message), 'failed');
    }
  }

  const sections: MenuSection[] = [
    {
      items: [
        {
          id: 'edit',
          label: 'Edit task',
          icon: <Icon name="edit" />,
          onSelect: () => open({ kind: 'task-editor', task }),
        },
      ],
    },
    {
      items: STATUS_OPTIONS.filter(({ value }) => value !== task.status).map(
        ({ value, name, tint }) => ({
          id: value,
          label: `Move to ${name}`,
          icon: <Icon name={value} tint={tint} />,
          onSelect: () => move(value),
        }),
      ),
    },
    {
      items: [
        {
          id: 'remove',
          label: 'Remove task',
          icon: <Icon name="remove" />,
          destructive: true,
          onSelect: () => open({ kind: 'remove-task', task }),
        },
      ],
    },
  ];

  return (
    <Menu label={label} align="end" sections={sections}>
      {(trigger) => <IconButton id={`${task.id}-menu`} icon="more" label={label} {...trigger} />}
    </Menu>
  );
}
