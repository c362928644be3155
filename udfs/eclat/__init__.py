"""ECLAT in Max-Miner order. `search` drives; the other modules each open one kind of node."""
