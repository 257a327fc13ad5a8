"""What people see: terminal tables and diagrams."""
