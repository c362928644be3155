"""Mining Parquet files on a Dask cluster, with the SQL steps and kernels of one machine.

    ingest      workers read the files, and regroup the rows into buckets of whole baskets
    summing     each bucket is mined at its share of the threshold, and the counts are added up
    sharding    where that share is too low, baskets are copied to the shards of their items

What needs all patterns at once, such as making rules, is then done by the client.
"""

from .address import cluster_at
from .client import mine_on_cluster

__all__ = ["cluster_at", "mine_on_cluster"]
