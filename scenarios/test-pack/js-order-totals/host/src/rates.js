export const SHIPPING = 495;
export const FREE_SHIPPING_FROM = 5000;

export const taxPercent = (line) => (line.reduced ? 7 : 19);
