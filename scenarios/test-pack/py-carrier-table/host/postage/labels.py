def label(carrier, parcel, number):
    if carrier == "pigeon":
        line = f"Pigeon Post PP{number:06d}"
    elif carrier == "swift":
        line = f"Swift Express {number:08d}-{number % 7}"
    elif carrier == "barge":
        line = f"Barge Freight B/{number}"
    else:
        raise ValueError(f"unknown carrier: {carrier}")
    if parcel.abroad and carrier != "swift":
        line += " CUSTOMS"
    if parcel.grams > (30000 if carrier == "barge" else 15000):
        line += " HEAVY"
    return line
