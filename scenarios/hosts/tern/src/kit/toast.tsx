import { createContext, useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import { useRequiredContext } from '../lib/use-required-context';
import { Icon } from './icon';
import './toast.css';

type Tone = 'done' | 'failed';

interface Notice {
  id: number;
  message: string;
  tone: Tone;
}

const LIFETIME_MS = { done: 5000, failed: 10_000 };
const MAX_SHOWN = 3;

const ToastContext = createContext<((message: string, tone?: Tone) => void) | null>(null);

export const useToast = () => useRequiredContext(ToastContext);

export function ToastProvider({ children }: { children: ReactNode }) {
  const [notices, setNotices] = useState<Notice[]>([]);
  const lastId = useRef(0);

  const raise = useCallback((message: string, tone: Tone = 'done') => {
    const notice = { id: ++lastId.current, message, tone };
    setNotices((current) => [...current, notice].slice(-MAX_SHOWN));
  }, []);

  const expire = useCallback((id: number) => {
    setNotices((current) => current.filter((notice) => notice.id !== id));
  }, []);

  return (
    <ToastContext value={raise}>
      {children}
      <div className="toasts" role="status" aria-atomic="false">
        {notices.map((notice) => (
          <Toast key={notice.id} {...notice} onExpire={expire} />
        ))}
      </div>
    </ToastContext>
  );
}

function Toast({ id, message, tone, onExpire }: Notice & { onExpire: (id: number) => void }) {
  useEffect(() => {
    const timer = setTimeout(() => onExpire(id), LIFETIME_MS[tone]);
    return () => clearTimeout(timer);
  }, [id, tone, onExpire]);

  return (
    <p className="toast" data-tone={tone}>
      <Icon name={tone === 'done' ? 'shipped' : 'alert'} />
      {message}
    </p>
  );
}
