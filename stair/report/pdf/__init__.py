"""Setting a PDF with WeasyPrint."""
