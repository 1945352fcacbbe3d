"""The scenes of tools/paraview_view.py."""
