-- Whether any list is unsorted or repeats an item, as only a sequence can.
SELECT EXISTS (
    FROM patterns WHERE {side} <> list_sort(list_distinct({side}), 'ASC')
)
