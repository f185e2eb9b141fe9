"""Why a row holds, and why one does not."""
