"""The seven figures of the method. The module `f2_data` is the figure `2_data`."""
