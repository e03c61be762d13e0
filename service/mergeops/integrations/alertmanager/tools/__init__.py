"""The tools that read Alertmanager: `listing` shows alerts and silences, and `routing` shows where alerts go."""
