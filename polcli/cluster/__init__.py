"""Label shards of a collection on a Dask cluster. Needs the extra `cluster`."""
