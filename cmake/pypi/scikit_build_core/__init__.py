"""Stands in for scikit-build-core while cmake/pypi.cmake downloads a source package."""
