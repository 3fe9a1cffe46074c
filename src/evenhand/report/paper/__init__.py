"""Writes what a paper needs of an audit: its protocol beforehand, and figures, tables, methods and references after.

`export` puts the files of `export --paper` together, and `folder` writes them without harming any other:

- `figures` draws the report's charts as SVG and PDF.
- `tables` lists the tables, and `table_layout` fits each to the page.
- `methods` words this audit's numbers and settings, and `analysis` the statistics.
- `citations` holds text that cites, and writes BibTeX. `latex` escapes all text.

`protocol` words the protocol of `plan -o`.
"""
