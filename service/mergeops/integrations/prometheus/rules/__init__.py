"""Rules for monitors, and alerting and recording rules."""
