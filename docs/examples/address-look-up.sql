-- A range join that tries every pair of rows, and its remedy. See address-look-up.md.
CREATE DATABASE IF NOT EXISTS geo;
USE geo;

-- 1,000 ranges of 900 addresses, with a gap of 100 after each.
CREATE TABLE IF NOT EXISTS ranges STORED AS ORC AS
SELECT n * 1000L AS first_ip, n * 1000L + 899 AS last_ip, if(n < 250, 'north', 'south') AS region
FROM (SELECT posexplode(split(space(999), ' ')) AS (n, blank)) numbers;

CREATE TABLE IF NOT EXISTS visits STORED AS ORC AS
SELECT n * 40L AS ip
FROM (SELECT posexplode(split(space(24999), ' ')) AS (n, blank)) numbers;

SELECT g.region, count(*) AS visits
FROM visits v JOIN ranges g ON v.ip BETWEEN g.first_ip AND g.last_ip GROUP BY g.region;

SELECT /*+ RANGE_JOIN(g) */ g.region, count(*) AS visits
FROM visits v JOIN ranges g ON v.ip BETWEEN g.first_ip AND g.last_ip GROUP BY g.region;
