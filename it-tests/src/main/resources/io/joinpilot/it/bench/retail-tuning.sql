-- The half of the retail workload that the cost model may be tuned on. Each query starts at its name.
-- name: brands
SELECT i_brand, sum(ss_ext_sales_price) revenue
FROM store_sales JOIN date_dim ON ss_sold_date_sk = d_date_sk JOIN item ON ss_item_sk = i_item_sk
WHERE d_year = 2001 AND d_moy = 12 AND i_manager_id < 10 GROUP BY i_brand
-- name: graduates
SELECT s_store_name, sum(ss_net_paid) paid
FROM store_sales JOIN customer_demographics ON ss_cdemo_sk = cd_demo_sk JOIN store ON ss_store_sk = s_store_sk
WHERE cd_gender = 'F' AND cd_education_status LIKE '%Degree' GROUP BY s_store_name
-- name: reasons
SELECT r_reason_desc, count(*) n, sum(ss_net_paid - sr_return_amt) kept
FROM store_sales JOIN store_returns ON ss_ticket_number = sr_ticket_number AND ss_item_sk = sr_item_sk
JOIN reason ON sr_reason_sk = r_reason_sk GROUP BY r_reason_desc
-- name: channels
WITH sales AS (
  SELECT 'store' channel, ss_item_sk item_key, ss_sold_date_sk day_key, ss_net_paid paid FROM store_sales
  UNION ALL SELECT 'catalog', cs_item_sk, cs_sold_date_sk, cs_net_paid FROM catalog_sales
  UNION ALL SELECT 'web', ws_item_sk, ws_sold_date_sk, ws_net_paid FROM web_sales)
SELECT channel, i_category, sum(paid) paid
FROM sales JOIN item ON item_key = i_item_sk JOIN date_dim ON day_key = d_date_sk
WHERE d_year = 1999 AND d_qoy = 2 GROUP BY channel, i_category
-- name: web buyers
SELECT ca_state, count(*) n FROM customer JOIN customer_address ON c_current_addr_sk = ca_address_sk
WHERE c_birth_year = 1970 AND c_birth_month = 3
  AND EXISTS (SELECT 1 FROM web_sales WHERE ws_bill_customer_sk = c_customer_sk)
GROUP BY ca_state
-- name: best of class
SELECT i_class, i_item_id, paid FROM (
  SELECT i_class, i_item_id, paid, rank() OVER (PARTITION BY i_class ORDER BY paid DESC) place
  FROM (SELECT i_class, i_item_id, sum(ws_net_paid) paid FROM web_sales JOIN item ON ws_item_sk = i_item_sk
        WHERE i_category = 'Music' AND ws_net_paid > 0 GROUP BY i_class, i_item_id) totals) ranked
WHERE place <= 2
-- name: low stock
SELECT w_warehouse_sk, count(*) n
FROM inventory JOIN warehouse ON inv_warehouse_sk = w_warehouse_sk JOIN item ON inv_item_sk = i_item_sk
JOIN date_dim ON inv_date_sk = d_date_sk
WHERE inv_quantity_on_hand < 20 AND i_current_price > 50 AND d_date BETWEEN DATE '2000-03-01' AND DATE '2000-05-01'
GROUP BY w_warehouse_sk
-- name: late parcels
SELECT cc_name, sm_type, sum(CASE WHEN cs_ship_date_sk - cs_sold_date_sk > 60 THEN 1 ELSE 0 END) late
FROM catalog_sales JOIN call_center ON cs_call_center_sk = cc_call_center_sk
JOIN ship_mode ON cs_ship_mode_sk = sm_ship_mode_sk GROUP BY cc_name, sm_type
-- name: growth
WITH spent AS (
  SELECT ss_customer_sk buyer, d_year sold_in, sum(ss_net_paid) paid
  FROM store_sales JOIN date_dim ON ss_sold_date_sk = d_date_sk WHERE d_year IN (2000, 2001)
  GROUP BY ss_customer_sk, d_year)
SELECT c_birth_year, count(*) n FROM spent a JOIN spent b ON a.buyer = b.buyer JOIN customer ON a.buyer = c_customer_sk
WHERE a.sold_in = 2000 AND b.sold_in = 2001 AND b.paid > 2 * a.paid GROUP BY c_birth_year
-- name: evenings
SELECT t_hour, count(*) n
FROM store_sales JOIN time_dim ON ss_sold_time_sk = t_time_sk JOIN household_demographics ON ss_hdemo_sk = hd_demo_sk
WHERE t_hour >= 18 AND hd_dep_count > 5 GROUP BY t_hour
-- name: never returned
SELECT cp_catalog_number, count(*) n FROM catalog_sales JOIN catalog_page ON cs_catalog_page_sk = cp_catalog_page_sk
WHERE cs_quantity > 90
  AND NOT EXISTS (SELECT 1 FROM catalog_returns WHERE cr_order_number = cs_order_number AND cr_item_sk = cs_item_sk)
GROUP BY cp_catalog_number
-- name: rebought
SELECT s_state, count(*) n
FROM store_sales JOIN store_returns ON ss_ticket_number = sr_ticket_number AND ss_item_sk = sr_item_sk
JOIN catalog_sales ON sr_customer_sk = cs_bill_customer_sk AND sr_item_sk = cs_item_sk
JOIN store ON ss_store_sk = s_store_sk JOIN date_dim ON ss_sold_date_sk = d_date_sk
WHERE d_year = 2000 AND sr_return_quantity > 5 AND cs_quantity > 10 GROUP BY s_state
-- name: promoted
SELECT p_channel_email, web_name, sum(ws_net_profit) profit
FROM web_sales LEFT JOIN promotion ON ws_promo_sk = p_promo_sk JOIN web_site ON ws_web_site_sk = web_site_sk
GROUP BY p_channel_email, web_name
