import { Count } from '../../kit/count';
import { Icon } from '../../kit/icon';
import { IconButton } from '../../kit/icon-button';
import { Link } from '../../kit/link';
import { Menu } from '../../kit/menu';
import type { MenuSection } from '../../kit/menu-panel';
import { quote } from '../../lib/format';
import type { Label } from '../../lib/types';
import { useOverlay } from '../shell/overlay-store';
import { useTasks } from '../tasks/tasks-store';

export function LabelRow({ label }: { label: Label }) {
  const { open } = useOverlay();
  const { tasks } = useTasks();
  const tagged = tasks?.filter(({ labelIds }) => labelIds.includes(label.id));
  const menuLabel = `Actions for ${quote(label.name)}`;

  const sections: MenuSection[] = [
    {
      items: [
        {
          id: 'edit',
          label: 'Edit label',
          icon: <Icon name="edit" />,
          onSelect: () => open({ kind: 'label-editor', label }),
        },
      ],
    },
    {
      items: [
        {
          id: 'remove',
          label: 'Remove label',
          icon: <Icon name="remove" />,
          destructive: true,
          onSelect: () => open({ kind: 'remove-label', label }),
        },
      ],
    },
  ];

  return (
    <li className="label-row">
      <span className="label-row__swatch" data-tint={label.colour}>
        <Icon name="label" />
      </span>
      <span className="label-row__name">{label.name}</span>
      <Link className="label-row__tasks" href={`/?label=${label.id}`}>
        View tasks{tagged && <Count value={tagged.length} />}
      </Link>
      <Menu label={menuLabel} align="end" sections={sections}>
        {(trigger) => <IconButton icon="more" label={menuLabel} {...trigger} />}
      </Menu>
    </li>
  );
}
