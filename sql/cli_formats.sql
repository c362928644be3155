-- Cells of the text formats. Whole lines are built in SQL, so Python never loops over rows.

CREATE OR REPLACE TEMP MACRO __fpm_csv_quoted(text) AS
CASE WHEN regexp_matches(text, '^$|[,"\r\n]') THEN '"' || replace(text, '"', '""') || '"' ELSE text END;

-- A leading apostrophe keeps a spreadsheet from running the cell as a formula.
CREATE OR REPLACE TEMP MACRO __fpm_csv_text(text) AS
__fpm_csv_quoted(CASE WHEN regexp_matches(text, '^(\s*[=+\-@]|[\t\r])') THEN '''' || text ELSE text END);

-- `json` spells a list that needs quotes if `is_quoted`. Its type tells that faster than a search.
CREATE OR REPLACE TEMP MACRO __fpm_csv_list(json, is_quoted) AS
concat(if(is_quoted, '"', ''), json, if(is_quoted, '"', ''));

-- to_json writes a number faster than a cast does, and alike unless the cast has an exponent.
CREATE OR REPLACE TEMP MACRO __fpm_double(number) AS
if(abs(number) BETWEEN 1e-4 AND 1e15, to_json(number)::VARCHAR, number::VARCHAR);

-- FIMI and SPMF separate items by spaces, so an item that could be misread is a JSON string.
CREATE OR REPLACE TEMP MACRO __fpm_words(items, separator) AS
array_to_string(
    list_transform(items::VARCHAR[], lambda word:
        CASE WHEN regexp_matches(word, '^(|-1|-2|==>|[#(].*)$|[\s"]') THEN to_json(word)::VARCHAR ELSE word END),
    separator);

-- Of whole numbers, only SPMF's two markers could be misread.
CREATE OR REPLACE TEMP MACRO __fpm_integer_words(items, separator) AS
CASE WHEN list_contains(items, -1) OR list_contains(items, -2) THEN __fpm_words(items, separator)
    ELSE array_to_string(items, separator)
END;
