import { TERN_PATH } from '../../kit/logo';
import './seascape.css';

export function Seascape() {
  return (
    <div className="seascape">
      <svg viewBox="0 0 600 800" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
        <circle className="seascape__sun" cx="400" cy="470" r="120" />
        <g className="seascape__birds">
          <path d={TERN_PATH} transform="translate(130 220) rotate(-8) scale(4.5)" />
          <path d={TERN_PATH} transform="translate(310 170) rotate(6) scale(2)" />
          <path d={TERN_PATH} transform="translate(410 240) scale(1.3)" />
        </g>
        <path className="seascape__far" d="M0 500q150-40 300 0t300 0v300H0Z" />
        <path className="seascape__middle" d="M0 560q150 45 300 5t300-5v240H0Z" />
        <path className="seascape__near" d="M0 630q150-45 300-5t300 0v175H0Z" />
      </svg>
      <p className="seascape__caption">A calm place for the work ahead</p>
    </div>
  );
}
