"""The jobs that play games, and the local pool and the Dask cluster that run them."""
