import { Field, type FieldProps } from './field';
import { Icon } from './icon';
import './select.css';

interface SelectProps<T> extends FieldProps {
  value: T;
  options: readonly { value: T; name: string }[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ value, options, onChange, ...field }: SelectProps<T>) {
  return (
    <Field {...field}>
      {(control) => (
        <div className="select">
          <select
            {...control}
            value={value}
            onChange={(event) => onChange(event.target.value as T)}
          >
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.name}
              </option>
            ))}
          </select>
          <Icon name="chevron" />
        </div>
      )}
    </Field>
  );
}
