"""What can be proved about positions and games: tables, the oracle, hints, diagnoses and scores."""
