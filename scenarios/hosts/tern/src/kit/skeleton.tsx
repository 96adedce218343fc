import './skeleton.css';

interface SkeletonProps {
  label: string;
  shape?: 'rows' | 'cards';
  count?: number;
}

export function Skeleton({ label, shape = 'rows', count = 8 }: SkeletonProps) {
  return (
    <div className={`skeleton skeleton--${shape}`} role="status">
      <span className="visually-hidden">{label}</span>
      {Array.from({ length: count }, (_, index) => (
        <div key={index} className="skeleton__item" />
      ))}
    </div>
  );
}
