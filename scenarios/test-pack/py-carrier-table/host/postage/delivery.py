from datetime import timedelta


def arrives(carrier, parcel, sent):
    if carrier == "pigeon":
        days = 7 if parcel.abroad else 3
    elif carrier == "swift":
        days = 2 if parcel.abroad else 1
    elif carrier == "barge":
        days = 5
    else:
        raise ValueError(f"unknown carrier: {carrier}")
    day = sent
    while days:
        day += timedelta(days=1)
        if day.weekday() < 5 or (day.weekday() == 5 and carrier == "pigeon" and not parcel.abroad):
            days -= 1
    return day
