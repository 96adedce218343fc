"""Reports read the state and return rows of plain values. docs/reports.md defines each one."""
