# Made by tools/make_piers.py. Do not edit.
PIERS = {
    "GI": "Gull Rock",
    "NQ": "North Quay",
    "OB": "Old Boatyard",
}
