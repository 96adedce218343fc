import { SessionGate } from './features/account/session-gate';
import { LabelsProvider } from './features/labels/labels-store';
import { OverlayProvider } from './features/shell/overlay-store';
import { Shell } from './features/shell/shell';
import { TasksProvider } from './features/tasks/tasks-store';
import { ToastProvider } from './kit/toast';

export function App() {
  return (
    <ToastProvider>
      <SessionGate>
        <TasksProvider>
          <LabelsProvider>
            <OverlayProvider>
              <Shell />
            </OverlayProvider>
          </LabelsProvider>
        </TasksProvider>
      </SessionGate>
    </ToastProvider>
  );
}
