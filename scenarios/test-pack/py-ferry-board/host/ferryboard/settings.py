import configparser
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Settings:
    timetable: Path
    rows: int
    time_format: str


def read_settings():
    parser = configparser.ConfigParser()
    parser.read(ROOT / "board.ini")
    board = parser["board"]
    return Settings(ROOT / board["timetable"], board.getint("rows"), board["time_format"])
