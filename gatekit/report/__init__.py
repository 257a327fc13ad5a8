"""What people see: terminal output, HTML reports, diagrams and exports."""
