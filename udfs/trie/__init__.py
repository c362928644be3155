"""Bodon's trie-based Apriori, for item sequences and for itemsets."""
