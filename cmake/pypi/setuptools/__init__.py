"""Stands in for setuptools while cmake/pypi.cmake downloads a source package."""
