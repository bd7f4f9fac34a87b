"""Units of work, and the local pool and the Dask cluster that do them."""
