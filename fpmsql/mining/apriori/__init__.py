"""Bodon's trie Apriori, level by level: for item sequences, and for itemsets."""
