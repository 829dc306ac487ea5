-- it-tests/sandbox --scale 0 -f docs/examples/just-over-the-limit.sql
SET hive.execution.engine=mr;
CREATE DATABASE IF NOT EXISTS sales;
USE sales;
CREATE TABLE table_a (id int, model_id int) STORED AS TEXTFILE;
CREATE TABLE table_b (model_id int, model string) STORED AS TEXTFILE;
INSERT INTO table_a VALUES (1, 1000), (2, 150000), (3, 260000), (4, 999999);
-- 267,000 lines of 100 bytes: 26.7 MB.
INSERT INTO table_b
SELECT pos, rpad('m', 98 - length(cast(pos AS string)), '.')
FROM (SELECT posexplode(split(space(266999), ' ')) AS (pos, blank)) numbers;

-- 1. table_b is over hive.mapjoin.smalltable.filesize, so Stage-1 shuffles.
SELECT a.id, a.model_id, substr(b.model, 1, 1) AS initial
FROM table_a a LEFT JOIN table_b b ON a.model_id = b.model_id;

-- 2. A rule makes it a map join.
SET joinpilot.rules=docs/examples/just-over-the-limit.yaml;
SELECT a.id, a.model_id, substr(b.model, 1, 1) AS initial
FROM table_a a LEFT JOIN table_b b ON a.model_id = b.model_id;

-- 3. With no rule and table_b at 18.4 MB, the conditional Stage-4 chooses.
SET joinpilot.rules=;
INSERT OVERWRITE TABLE table_b SELECT * FROM table_b WHERE model_id < 184000;
SELECT a.id, a.model_id, substr(b.model, 1, 1) AS initial
FROM table_a a LEFT JOIN table_b b ON a.model_id = b.model_id;
