"""The local web page: what it shows, the edits that it can make, and how they are saved."""
