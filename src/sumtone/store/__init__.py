"""Downloads, the conversion cache, format versions and atomic writes."""
