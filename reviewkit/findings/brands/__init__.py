"""What `reviewkit brands` calls: opinions without stars. Start with `pipeline.py`."""
