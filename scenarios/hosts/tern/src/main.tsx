// Global styles come first, so that each component's own styles can override them.
import './styles/tokens.css';
import './styles/base.css';
import './styles/tints.css';

import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
