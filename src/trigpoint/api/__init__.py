"""One public function for each job."""
