import { money } from "./money.js";
import { FREE_SHIPPING_FROM, SHIPPING, taxPercent } from "./rates.js";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export function summary(order) {
  const { lines, percentOff = 0 } = order;
  const goods = sum(lines.map((line) => line.cents * line.quantity));
  const net = goods - Math.round((goods * percentOff) / 100);
  const tax = Math.round(sum(lines.map((line) => line.cents * line.quantity * (100 - percentOff) * taxPercent(line))) / 10000);
  const shipping = lines.length > 0 && !order.collect && net < FREE_SHIPPING_FROM ? SHIPPING : 0;
  const total = net + shipping + tax;
  return {
    items: lines.reduce((count, line) => count + line.quantity, 0),
    shipping: money(shipping),
    total: money(total),
  };
}
