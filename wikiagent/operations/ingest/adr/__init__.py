"""Documents that declare their own history: ADRs, PEPs and RFCs."""
