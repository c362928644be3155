-- Cells of the text formats. Whole lines are built in SQL, so Python never loops over rows.

CREATE OR REPLACE TEMP MACRO __fpm_csv_quoted(text) AS
CASE WHEN regexp_matches(text, '^$|[,"\r\n]') THEN '"' || replace(text, '"', '""') || '"' ELSE text END;

-- A leading apostrophe keeps a spreadsheet from running the cell as a formula.
CREATE OR REPLACE TEMP MACRO __fpm_csv_text(text) AS
__fpm_csv_quoted(CASE WHEN regexp_matches(text, '^(\s*[=+\-@]|[\t\r])') THEN '''' || text ELSE text END);

-- FIMI and SPMF separate items by spaces, so an item that could be misread is a JSON string.
CREATE OR REPLACE TEMP MACRO __fpm_words(items, separator) AS
array_to_string(
    list_transform(items::VARCHAR[], lambda word:
        CASE WHEN regexp_matches(word, '^(|-1|-2|==>|[#(].*)$|[\s"]') THEN to_json(word)::VARCHAR ELSE word END),
    separator);
