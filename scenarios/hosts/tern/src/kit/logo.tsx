import './logo.css';

export const TERN_PATH =
  'M4 11c5-1.5 9 .5 11.5 4.5C18 10.5 22.5 8 28 8c-5.5 3.5-9.5 8.5-12 16-2.5-6.5-6.5-10.5-12-13Z';

export function Logo() {
  return (
    <svg className="logo" viewBox="0 0 32 32" aria-hidden="true">
      <path d={TERN_PATH} />
    </svg>
  );
}
