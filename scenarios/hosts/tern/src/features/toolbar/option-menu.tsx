import { Button } from '../../kit/button';
import type { IconName } from '../../kit/icon';
import { Menu } from '../../kit/menu';

interface OptionMenuProps<T extends string> {
  label: string;
  icon: IconName;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

export function OptionMenu<T extends string>({
  label,
  icon,
  options,
  value,
  onChange,
}: OptionMenuProps<T>) {
  const items = (Object.keys(options) as T[]).map((id) => ({
    id,
    label: options[id],
    checked: id === value,
    onSelect: () => onChange(id),
  }));

  return (
    <Menu label={label} align="end" sections={[{ title: `${label} by`, kind: 'radio', items }]}>
      {(trigger) => (
        <Button icon={icon} {...trigger}>
          {label} <span className="toolbar__value">{options[value]}</span>
        </Button>
      )}
    </Menu>
  );
}
