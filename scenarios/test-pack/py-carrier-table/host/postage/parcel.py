from dataclasses import dataclass


class Refused(Exception):
    """The carrier does not take this parcel."""


@dataclass(frozen=True)
class Parcel:
    grams: int
    litres: int = 1
    abroad: bool = False
