import { formatCount } from '../lib/format';
import './count.css';

export function Count({ value }: { value: number }) {
  return <span className="count">{formatCount(value)}</span>;
}
