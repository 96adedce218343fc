import { useId, type ReactNode } from 'react';
import './field.css';

export interface FieldProps {
  label: string;
  optional?: boolean;
  hint?: string;
  error?: string;
}

interface ControlProps {
  id: string;
  className: string;
  required: boolean;
  'aria-invalid': boolean;
  'aria-describedby'?: string;
}

/** Labels one control. Spread the props it passes to `children` onto that control. */
export function Field({
  label,
  optional,
  hint,
  error,
  children,
}: FieldProps & { children: (control: ControlProps) => ReactNode }) {
  const id = useId();
  const noteId = `${id}-note`;

  return (
    <div className="field">
      <label className="field__label" htmlFor={id}>
        {label}
        {optional && <OptionalMark />}
      </label>
      {children({
        id,
        className: 'field__control',
        required: !optional,
        'aria-invalid': Boolean(error),
        'aria-describedby': error || hint ? noteId : undefined,
      })}
      <FieldNote id={noteId} hint={hint} error={error} />
    </div>
  );
}

/** Labels a set of checkboxes or radio buttons. */
export function FieldGroup({
  label,
  optional,
  hint,
  error,
  children,
}: FieldProps & { children: ReactNode }) {
  const noteId = useId();

  return (
    <fieldset className="field" aria-describedby={error || hint ? noteId : undefined}>
      <legend className="field__label">
        {label}
        {optional && <OptionalMark />}
      </legend>
      {children}
      <FieldNote id={noteId} hint={hint} error={error} />
    </fieldset>
  );
}

export function FieldRow({ children }: { children: ReactNode }) {
  return <div className="field-row">{children}</div>;
}

function OptionalMark() {
  return <span className="field__optional"> optional</span>;
}

function FieldNote({ id, hint, error }: { id: string; hint?: string; error?: string }) {
  if (error)
    return (
      <p id={id} className="field__error" role="alert">
        {error}
      </p>
    );
  return (
    hint && (
      <p id={id} className="field__hint">
        {hint}
      </p>
    )
  );
}
