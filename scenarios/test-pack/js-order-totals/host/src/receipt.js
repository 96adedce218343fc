import { money } from "./money.js";
import { FREE_SHIPPING_FROM, SHIPPING, taxPercent } from "./rates.js";

export function receipt(order) {
  const percentOff = order.percentOff ?? 0;
  let goods = 0;
  let scaledTax = 0;
  for (const line of order.lines) {
    goods += line.cents * line.quantity;
    scaledTax += line.cents * line.quantity * (100 - percentOff) * taxPercent(line);
  }
  const discount = Math.round((goods * percentOff) / 100);
  const shipping = order.collect || goods - discount >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
  const tax = Math.round(scaledTax / 10000);
  const total = goods - discount + shipping + tax;
  return [
    `Order ${order.id}`,
    ...order.lines.map((line) => `${line.quantity} x ${line.name} at ${money(line.cents)}`),
    `Goods ${money(goods)}`,
    ...(discount ? [`Discount -${money(discount)}`] : []),
    `Shipping ${shipping ? money(shipping) : "free"}`,
    `Tax ${money(tax)}`,
    `Total ${money(total)}`,
  ].join("\n");
}
