"""Speed under load, beside its peers: python -m bench.load"""
