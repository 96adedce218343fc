import type { ReactNode } from 'react';
import type { Submission } from '../lib/use-submit';
import { Button } from './button';
import { Form, FormError } from './form';
import { IconButton } from './icon-button';
import { Modal } from './modal';
import './drawer.css';

interface DrawerProps {
  title: string;
  detail?: string;
  submitLabel: string;
  submission: Submission;
  onClose: () => void;
  children: ReactNode;
}

/** The home of every editor. */
export function Drawer({ title, detail, submitLabel, submission, onClose, children }: DrawerProps) {
  const { busy, error } = submission;

  // Stay open during a save: if it fails, what was typed must still be here.
  function close() {
    if (!busy) onClose();
  }

  return (
    <Modal label={title} placement="right" initialFocus="input, select, textarea" onClose={close}>
      <Form className="drawer" submission={submission}>
        <div className="drawer__header">
          <h2 className="drawer__title">{title}</h2>
          <span className="drawer__detail">{detail}</span>
          <IconButton icon="close" label="Close drawer" disabled={busy} onClick={close} />
        </div>
        <div className="drawer__body">{children}</div>
        <div className="drawer__footer">
          <FormError message={error} />
          <Button type="submit" variant="primary" busy={busy}>
            {submitLabel}
          </Button>
          <Button disabled={busy} onClick={close}>
            Cancel
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
