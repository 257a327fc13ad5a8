"""Ways round the gate: in a design (`routes`) and in a real system's history (`logs`)."""
