-- The demo shop's tables. Margins are amounts of money: per unit, per line and per order.

CREATE TABLE products (
    product_id INTEGER, name VARCHAR, category VARCHAR, price DECIMAL(6, 2), margin DECIMAL(6, 2)
);
CREATE TABLE customers (
    customer_id INTEGER, household VARCHAR, age_band VARCHAR, home_store VARCHAR
);
CREATE TABLE orders (
    order_id INTEGER, customer_id INTEGER, store VARCHAR, ordered_at TIMESTAMP, margin DECIMAL(9, 2)
);
CREATE TABLE sales (
    order_id INTEGER, product VARCHAR, quantity INTEGER, amount DECIMAL(9, 2), margin DECIMAL(9, 2)
);
CREATE TABLE clicks (session_id INTEGER, page VARCHAR, clicked_at TIMESTAMP);
CREATE TABLE survey (
    customer_id INTEGER, visits VARCHAR, travel VARCHAR, queues VARCHAR, uses_app VARCHAR,
    would_recommend VARCHAR
);

INSERT INTO products
SELECT row_number() OVER (ORDER BY category ASC, name ASC), name, category, price, margin
FROM (VALUES
    ('baby',      'baby food',      1.40,  0.35),
    ('baby',      'baby wipes',     1.90,  0.60),
    ('baby',      'nappies',        8.50,  0.90),
    ('bakery',    'baguette',       1.30,  0.65),
    ('bakery',    'bread',          1.50,  0.30),
    ('bakery',    'burger buns',    1.60,  0.55),
    ('bakery',    'naan',           1.70,  0.60),
    ('bakery',    'tortillas',      1.80,  0.65),
    ('dairy',     'brie',           3.40,  1.20),
    ('dairy',     'butter',         2.40,  0.40),
    ('dairy',     'cheddar',        3.20,  0.80),
    ('dairy',     'eggs',           2.60,  0.45),
    ('dairy',     'milk',           1.30,  0.10),
    ('dairy',     'parmesan',       3.90,  1.40),
    ('dairy',     'yoghurt',        1.60,  0.40),
    ('drinks',    'beer',           6.50,  1.30),
    ('drinks',    'coffee pods',    4.20,  1.70),
    ('drinks',    'cola',           1.90,  0.55),
    ('drinks',    'orange juice',   2.30,  0.60),
    ('drinks',    'red wine',       8.90,  2.70),
    ('drinks',    'smoothie',       2.40,  1.00),
    ('drinks',    'tea',            2.70,  0.85),
    ('household', 'charcoal',       5.50,  1.90),
    ('household', 'coffee machine', 59.00, 4.00),
    ('household', 'descaler',       4.80,  2.20),
    ('household', 'detergent',      5.90,  1.20),
    ('household', 'toilet roll',    4.40,  0.70),
    ('meat',      'bacon',          2.90,  0.70),
    ('meat',      'burgers',        4.50,  1.20),
    ('meat',      'chicken',        5.20,  0.95),
    ('meat',      'minced beef',    4.30,  0.85),
    ('meat',      'sausages',       3.40,  0.95),
    ('pantry',    'cereal',         2.90,  0.80),
    ('pantry',    'coconut milk',   1.50,  0.50),
    ('pantry',    'curry paste',    2.30,  0.95),
    ('pantry',    'flour',          1.20,  0.25),
    ('pantry',    'ketchup',        2.10,  0.60),
    ('pantry',    'rice',           1.90,  0.50),
    ('pantry',    'salsa',          1.90,  0.75),
    ('pantry',    'spaghetti',      1.10,  0.30),
    ('pantry',    'stock cubes',    1.40,  0.55),
    ('pantry',    'sugar',          1.10,  0.15),
    ('pantry',    'tomato sauce',   1.80,  0.65),
    ('produce',   'apples',         2.00,  0.60),
    ('produce',   'avocados',       2.20,  0.70),
    ('produce',   'bananas',        1.10,  0.15),
    ('produce',   'carrots',        0.70,  0.20),
    ('produce',   'grapes',         2.40,  0.75),
    ('produce',   'leeks',          1.40,  0.45),
    ('produce',   'onions',         0.90,  0.30),
    ('produce',   'potatoes',       1.60,  0.45),
    ('snacks',    'chocolate',      1.80,  0.70),
    ('snacks',    'crackers',       1.70,  0.65),
    ('snacks',    'crisps',         1.20,  0.55),
    ('snacks',    'sandwich',       3.20,  1.30)
) t(category, name, price, margin);
