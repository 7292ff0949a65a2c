"""From columns of cells to CSV, TSV, XLSX or Parquet, whatever the cells mean."""
