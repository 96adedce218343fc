import { useId, type ReactNode } from 'react';
import { quote } from '../lib/format';
import { useSubmit } from '../lib/use-submit';
import { Button } from './button';
import { Form, FormError } from './form';
import { Modal } from './modal';
import './confirm-dialog.css';

interface ConfirmDialogProps {
  /** The kind of thing being removed, such as “task”. */
  noun: string;
  name: string;
  onConfirm: () => Promise<void>;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog({ noun, name, onConfirm, onClose, children }: ConfirmDialogProps) {
  const descriptionId = useId();
  const title = `Remove ${quote(name)}?`;
  const submission = useSubmit(`remove the ${noun}`, async () => {
    await onConfirm();
    onClose();
  });

  function close() {
    if (!submission.busy) onClose();
  }

  return (
    <Modal
      label={title}
      placement="centre"
      role="alertdialog"
      describedBy={descriptionId}
      initialFocus="[data-safe-choice]"
      onClose={close}
    >
      <Form className="confirm" submission={submission}>
        <h2 className="confirm__title">{title}</h2>
        <p id={descriptionId} className="confirm__description">
          {children}
        </p>
        <FormError message={submission.error} />
        <div className="confirm__actions">
          <Button type="submit" variant="danger" busy={submission.busy}>
            Remove {noun}
          </Button>
          <Button data-safe-choice disabled={submission.busy} onClick={close}>
            Keep it
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
