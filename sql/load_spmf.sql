-- SPMF's sequences: -1 ends a step, and -2 the sequence. An empty one gets a NULL item.
WITH __fpm_sequences AS (
    SELECT tid, string_split_regex(
        regexp_replace(text, '(^|\s)(-1\s*)?(-2\s*)?$', ''), '(^|\s)-1\b') AS steps
    FROM {lines}
),
__fpm_steps AS (
    SELECT tid, unnest(steps) AS text, generate_subscripts(steps, 1)::INTEGER AS pos
    FROM __fpm_sequences
)
SELECT tid, item, pos
FROM (SELECT tid, unnest({words}::{type}[]) AS item, pos, unnest([true]) FROM __fpm_steps)
