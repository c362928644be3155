-- READ_WRITE lets a read-only connection hold the macros too.
ATTACH ':memory:' AS {catalog} (READ_WRITE);
CREATE SCHEMA {catalog}.__fpm_registered;
-- Connection ids repeat from one database to the next.
CREATE MACRO {catalog}._instance() AS '{instance}/';
