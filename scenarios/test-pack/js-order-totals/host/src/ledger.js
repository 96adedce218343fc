import { FREE_SHIPPING_FROM, SHIPPING, taxPercent } from "./rates.js";

export function ledgerRow(order) {
  const off = order.percentOff || 0;
  let goods = 0;
  let tax = 0;
  order.lines.forEach((line) => {
    const amount = line.cents * line.quantity;
    goods += amount;
    tax += Math.round((amount * (100 - off) * taxPercent(line)) / 10000);
  });
  const discount = Math.floor((goods * off) / 100);
  let shipping = SHIPPING;
  if (order.collect || goods - discount >= FREE_SHIPPING_FROM) shipping = 0;
  return [order.id, goods, discount, shipping, tax, goods - discount + shipping + tax].join(",");
}
