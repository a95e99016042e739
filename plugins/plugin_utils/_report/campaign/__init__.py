"""A campaign's trials taken together: its report, comparisons, gates and exports."""
