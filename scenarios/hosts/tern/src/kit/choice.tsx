import type { ComponentProps } from 'react';
import type { Colour } from '../lib/types';
import './choice.css';

interface ChoiceProps extends ComponentProps<'input'> {
  type: 'checkbox' | 'radio';
  label: string;
  tint: Colour;
}

/** A tinted checkbox or radio button, for use in `Choices`. */
export function Choice({ label, tint, ...props }: ChoiceProps) {
  return (
    <label className="choice" data-tint={tint}>
      <input {...props} />
      <span className="truncate">{label}</span>
    </label>
  );
}

export function Choices(props: ComponentProps<'div'>) {
  return <div className="choices" {...props} />;
}
