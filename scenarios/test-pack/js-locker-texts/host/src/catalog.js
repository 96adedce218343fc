// Made by `npm run build`. Do not edit.
export const fallback = "en";
export const catalog = {
  "en": {
    "ready": "Parcel waiting in box {locker}.",
    "reminder": "Please collect your parcel by {day}."
  }
};
