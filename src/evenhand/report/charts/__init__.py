"""Draws charts with matplotlib, as SVG to put inside a page, or for `paper` to save.

`effects` and `trend` draw findings, and `plots` draws a study's exhibits. `frames` lays out their axes, and `canvas`
turns a figure into SVG.
"""
