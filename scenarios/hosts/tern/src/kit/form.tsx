import { useEffect, useRef, type ComponentProps, type FormEvent } from 'react';
import type { Submission } from '../lib/use-submit';
import { Icon } from './icon';
import './form.css';

interface FormProps extends ComponentProps<'form'> {
  submission: Submission;
}

/** Leaves validation to the API, so every message is in Tern's own words. */
export function Form({ submission, ...props }: FormProps) {
  const ref = useRef<HTMLFormElement>(null);
  const wasBusy = useRef(false);

  // Disabling the button drops focus, so after a failed save put it where the fix is.
  useEffect(() => {
    if (wasBusy.current && !submission.busy) {
      const find = (selector: string) => ref.current?.querySelector<HTMLElement>(selector);
      (find('[aria-invalid="true"]') ?? find('[type="submit"]'))?.focus();
    }
    wasBusy.current = submission.busy;
  }, [submission.busy]);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();

    // A half-typed date reads as empty, so only the browser can tell that it would be lost.
    const partial = [...event.currentTarget.querySelectorAll('input')].find(
      (input) => input.validity.badInput,
    );
    if (partial) submission.refuse(partial.name, 'Finish the date, or leave it empty.');
    else void submission.submit();
    partial?.focus();
  }

  return <form ref={ref} noValidate onSubmit={submit} {...props} />;
}

export function FormError({ message }: { message?: string }) {
  return (
    message && (
      <p className="form-error" role="alert">
        <Icon name="alert" />
        {message}
      </p>
    )
  );
}
