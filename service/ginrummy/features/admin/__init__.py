"""The operator's side: finding players, sanctions, reports, figures and the audit log."""
