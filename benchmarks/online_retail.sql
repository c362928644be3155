-- Online Retail as integers, which is what the peers take.
SELECT
    dense_rank() OVER (ORDER BY invoice)::INTEGER AS tid,
    dense_rank() OVER (ORDER BY product)::INTEGER AS item,
    0 AS pos
FROM (SELECT DISTINCT InvoiceNo AS invoice, StockCode AS product FROM read_parquet($1))
ORDER BY ALL;
