-- Choices made while a query is bound. Planning is most of a small call's time, and a step that is
-- never bound costs none of it.
--
-- Steps take the name of a CTE where they need a table. Inside a macro, a bare name that is also a
-- parameter means the parameter, so columns of the same name are written with their table.

-- Stands for an optional expression that was not given. NULL would not do: it is a segment.
CREATE MACRO fpm._absent() AS NULL::ENUM('absent');

-- These ask the type of a list, since DuckDB does not count that of a plain NULL as a constant.
CREATE MACRO fpm._is_absent(value) AS typeof([value]) = 'ENUM(''absent'')[]';

CREATE MACRO fpm._is_list(value) AS suffix(typeof([value]), '][]');

CREATE MACRO fpm._overloaded
    (choice BOOLEAN, if_true, if_false) AS TABLE (FROM query_table(if_true)),
    (choice VARCHAR, if_true, if_false) AS TABLE (FROM query_table(if_false));

-- One of two CTEs. `condition` may depend only on the types of the columns of `example`.
-- query_table takes no such condition, so it becomes a type, and that picks an overload.
CREATE MACRO fpm._either(example, condition, if_true, if_false) AS TABLE
FROM fpm._overloaded(
    (SELECT struct_extract({'yes': true, 'no': ''}, if(condition, 'yes', 'no')) FROM query_table(example)),
    if_true, if_false);
