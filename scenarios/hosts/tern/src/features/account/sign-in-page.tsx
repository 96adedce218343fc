import { useState } from 'react';
import { Button } from '../../kit/button';
import { Field } from '../../kit/field';
import { Form, FormError } from '../../kit/form';
import { Logo } from '../../kit/logo';
import { api } from '../../lib/api';
import type { Session } from '../../lib/types';
import { usePageTitle } from '../../lib/use-page-title';
import { useSubmit } from '../../lib/use-submit';
import { Seascape } from './seascape';
import './sign-in-page.css';

export function SignInPage({ onSignedIn }: { onSignedIn: (session: Session) => void }) {
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const submission = useSubmit('sign in', async () =>
    onSignedIn(await api.signIn(email, password)),
  );
  usePageTitle('Sign in');

  return (
    <main className="sign-in">
      <Form className="sign-in__form" submission={submission}>
        <Logo />
        <div>
          <h1>Sign in to Tern</h1>
          <p className="sign-in__lead">Pick up where your team left off.</p>
        </div>
        <Field label="Email" error={submission.errorFor('email')}>
          {(control) => (
            <input
              {...control}
              type="email"
              autoComplete="username"
              value={email}
              onChange={(event) => setEmail(event.target.value)}
            />
          )}
        </Field>
        <Field label="Password" error={submission.errorFor('password')}>
          {(control) => (
            <input
              {...control}
              type="password"
              autoComplete="current-password"
              value={password}
              onChange={(event) => setPassword(event.target.value)}
            />
          )}
        </Field>
        <FormError message={submission.error} />
        <Button type="submit" variant="primary" busy={submission.busy}>
          Sign in
        </Button>
      </Form>
      <Seascape />
    </main>
  );
}
