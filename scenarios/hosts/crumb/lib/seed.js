import { shift } from './days.js';

const TODAY = '2026-06-09';

const BAKERS = [
  { name: 'ines', salt: 'crumb-ines', hash: 'c8aad039af299db19865b0af059733db839cd6a2ece160b6619fbcc7012e0125' },
];

// code: name, grams, cents, family
const BAKES = {
  dr: ['Dark Rye', 1000, 420, 'rye'],
  cr: ['Caraway Rye', 750, 380, 'rye'],
  pu: ['Pumpernickel', 500, 340, 'rye'],
  ba: ['Baguette', 280, 130, 'wheat'],
  wt: ['White Tin', 800, 260, 'wheat'],
  wc: ['Wholemeal Cob', 800, 310, 'wheat'],
  cs: ['Country Sourdough', 900, 460, 'sourdough'],
  ss: ['Seeded Sourdough', 800, 490, 'sourdough'],
  ws: ['Walnut Sourdough', 600, 520, 'sourdough'],
  bc: ['Butter Croissant', 70, 110, 'sweet'],
  cb: ['Cardamom Bun', 90, 160, 'sweet'],
  br: ['Brioche', 450, 440, 'sweet'],
  mr: ['Morning Roll', 60, 40, 'rolls'],
  pr: ['Poppy Roll', 65, 50, 'rolls'],
};

// name, contact, round, terms, takes a swap, what it usually takes, note for the driver
const SHOPS = [
  ['Alder Street Deli', 'Marta Oyelaran', 'north', 'casual', true, 'dr6 ba18 ss8 pr24'],
  ['Anchor & Ladle', 'Tom Verhey', 'river', 'casual', true, 'cs10 wc6 mr36', 'side gate, ring twice'],
  ['Bellwether Hotel', 'Ilse Marchand', 'town', 'contract', false, 'dr8 wt12 cs12 bc72 br6 mr96', 'bay 2 by 5:30'],
  ['Bistro Quince', 'Luc Ferrand', 'town', 'casual', false, 'ba24 ws6 br4'],
  ['Blue Kettle', 'Nora Lindqvist', 'north', 'casual', true, 'wt4 bc18 cb24'],
  ['Bramble Farm Shop', 'Owen Tasker', 'north', 'casual', true, 'cr6 pu4 wc10 ss8 ws4', 'crates in the porch'],
  ['Café Lumen', 'Ada Moreau', 'town', 'contract', true, 'dr27 cs8 bc36 cb24', 'key box by the blue door'],
  ['Canal House Kitchen', 'Pieter Roos', 'river', 'casual', true, 'cr4 ba12 cs6 pr18'],
  ['Cinder Coffee', 'Yusuf Demirel', 'town', 'casual', false, 'bc30 cb30'],
  ['Copper Pot Canteen', 'Greta Halloran', 'north', 'contract', true, 'wt18 wc14 mr120 pr60'],
  ['Corner Larder', 'Sam Adeyemi', 'town', 'casual', true, 'dr5 pu6 ba15 wt8 ss6'],
  ['Dovecote Tearoom', 'Edith Crane', 'north', 'casual', false, 'wt6 wc4 cb12 br5', 'not before 6:30'],
  ['Eel Pie Stores', 'Rafi Mansour', 'river', 'casual', true, 'cr5 wt10 mr48'],
  ['Elmfield School', 'Joan Petrakis', 'north', 'contract', true, 'wt20 wc20 mr144', 'no nuts in these crates'],
  ['Ferryman’s Rest', 'Colm Brady', 'river', 'casual', true, 'dr4 cs6 pr30'],
  ['Fig & Thistle', 'Leonie Baas', 'town', 'casual', false, 'pu3 ss10 ws8 br3'],
  ['Foundry Lunch Bar', 'Kofi Ansah', 'north', 'casual', true, 'cr6 ba30 pr36'],
  ['Gull’s Landing', 'Maeve Sorley', 'river', 'casual', true, 'ss6 bc24 cb18 mr24'],
  ['Halden Grocers', 'Sigrid Halden', 'north', 'contract', true, 'dr14 cr12 pu10 wt16 wc12 cs10'],
  ['Heron Wine Bar', 'Paolo Venturi', 'river', 'casual', false, 'pu4 ba20 ws10', 'cellar hatch, mind the step'],
  ['Hotel Marlinspur', 'Beatriz Couto', 'river', 'contract', false, 'cr6 ba24 ss10 bc60 br8 pr72', 'ask for Bea'],
  ['Inkwell Books & Coffee', 'Hana Novak', 'town', 'casual', true, 'bc12 cb18 br2'],
  ['Juniper Pantry', 'Elsa Brandt', 'north', 'casual', true, 'dr6 cs8 ws5 cb12'],
  ['Kiosk Nine', 'Dev Raman', 'town', 'casual', true, 'ba18 bc24 mr30', 'shutter opens at 5:45'],
  ['Lantern Soup Room', 'Mei Carver', 'town', 'casual', true, 'dr10 cr8 wc8 cs12'],
  ['Linden Care Home', 'Ruth Okafor', 'north', 'contract', false, 'wt14 wc10 br6 mr60', 'quiet in the yard'],
  ['Lock Keeper’s Café', 'Arno Visser', 'river', 'casual', true, 'wt6 ss4 cb15 mr24'],
  ['Maison Perrault', 'Claire Perrault', 'town', 'contract', false, 'ba48 cs10 ws8 bc36 br10'],
  ['Millrace Market', 'Ben Achterberg', 'river', 'contract', true, 'dr12 pu8 ba24 wc12 ss12 pr48'],
  ['Nettle Kitchen', 'Isla Renwick', 'north', 'casual', true, 'pu5 ss8 ws4'],
  ['Old Tollhouse Inn', 'Frank Delacroix', 'north', 'casual', true, 'cr4 cs6 mr36 pr24', 'the dog is friendly'],
  ['Osteria Vela', 'Giulia Sarto', 'river', 'casual', false, 'ba16 cs14'],
  ['Pickle & Pike', 'Jonas Weil', 'river', 'casual', false, 'dr15 cr10 pu8 pr24'],
  ['Quayside Rowing Club', 'Tess Morland', 'river', 'casual', true, 'wc5 bc18 mr27'],
  ['Rook’s Cheese Room', 'Anton Rook', 'town', 'casual', false, 'pu6 ba12 ws12', 'back lane, the front is shut'],
  ['Saffron Yard', 'Parisa Nouri', 'town', 'casual', true, 'ss6 cb20 br4'],
  ['Tramshed Buffet', 'Milo Kovac', 'town', 'contract', true, 'ba36 wt10 bc48 cb24 pr48'],
  ['Upper Crossing Stores', 'Wendy Ashby', 'north', 'casual', true, 'dr4 wt8 wc6 mr30'],
  ['Weir View Guesthouse', 'Henrik Dahl', 'river', 'casual', true, 'cr3 ws3 bc15 br3'],
  ['Zinc Counter', 'Odile Garnier', 'town', 'casual', false, 'pu3 cs5 ss5 cb12'],
];

// Days from today, and how much of the usual a casual shop takes then. A contract shop always takes the usual.
const DAYS = [[-1, 0.8], [0, 1], [1, 1.1], [2, 1.25]];

export function seed() {
  let nextId = 1;
  const bakes = {};
  for (const [code, [name, weight, price, family]] of Object.entries(BAKES)) {
    bakes[code] = { id: nextId++, name, weight, price, family };
  }
  const shops = SHOPS.map(([name, contact, round, terms, swap], index) => {
    // 01 99 00 is a range set aside for fiction, so no number rings anywhere.
    const phone = `019900${1100 + index * 217}`;
    return { id: nextId++, name, contact, phone, round, terms, swap };
  });
  const orders = DAYS.flatMap(([offset, share]) =>
    shops.map((shop, index) => {
      const [usual, note = ''] = SHOPS[index].slice(5);
      const lines = usual.split(' ').map((entry) => ({
        id: nextId++,
        bakeId: bakes[entry.slice(0, 2)].id,
        quantity: Math.round(entry.slice(2) * (shop.terms === 'contract' ? 1 : share)),
      }));
      return { day: shift(TODAY, offset), shopId: shop.id, note, lines };
    }),
  );
  return { today: TODAY, nextId, bakers: BAKERS, bakes: Object.values(bakes), shops, orders, last: null };
}
