"""All the SQL, with one module for each table."""
