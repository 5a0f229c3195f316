"""Measures the shortlists against their targets: python -m benchmarks.shortlists --help"""
