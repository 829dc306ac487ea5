-- it-tests/sandbox --scale 0 -f docs/examples/customers-and-orders.sql
CREATE DATABASE IF NOT EXISTS shop;
USE shop;
DROP TABLE IF EXISTS customers;
DROP TABLE IF EXISTS orders;
CREATE TABLE customers (id int, name string) STORED AS ORC;
CREATE TABLE orders (id int, customer_id int, amount int) STORED AS ORC;
INSERT INTO customers VALUES (1, 'Ada'), (2, 'Brook'), (3, 'Chen'), (4, 'Dale');
INSERT INTO orders VALUES (10, 1, 30), (11, 3, 15), (12, 1, 25), (13, 2, 20), (14, 3, 60), (15, NULL, 5);

-- A map join: customers is hashed and shipped to every task that reads orders.
SET joinpilot.broadcast=shop.customers;
SELECT c.name, count(*) AS placed, sum(o.amount) AS total
FROM orders o JOIN customers c ON o.customer_id = c.id
GROUP BY c.name;

-- A shuffle join: the rows of both tables meet in the reducers.
SET joinpilot.broadcast=;
SET joinpilot.shuffle=shop.customers;
SELECT c.name, count(*) AS placed, sum(o.amount) AS total
FROM orders o JOIN customers c ON o.customer_id = c.id
GROUP BY c.name;
