import { navigate, useLocation } from '../../lib/router';
import { parseView, toSearch, type View } from './view';

/** The URL is the only copy of the toolbar's state, so any view can be shared or reloaded. */
export function useView() {
  const { path, search } = useLocation();
  const view = parseView(search);

  function changeView(changes: Partial<View>) {
    navigate(path + toSearch({ ...view, ...changes }), { replace: true });
  }

  return { view, changeView };
}
