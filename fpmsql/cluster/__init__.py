"""Mining Parquet files on a Dask cluster, with the SQL steps and kernels of one machine.

    partition   workers read the files and group the rows by basket, into buckets
    count       each bucket's items are counted; only these counts reach the client
    shard       each basket is copied to the shards of its items (as in PFP, Li et al. 2008)
    search      each shard finds the patterns that start with one of its own items

What needs all patterns at once, such as making rules, is then done by the client.
"""

from .client import mine_on_cluster
from .pool import cluster_at

__all__ = ["cluster_at", "mine_on_cluster"]
