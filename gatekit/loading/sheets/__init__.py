"""Files of rows as spreadsheets and other systems save them. The log audit and the import both read through these."""
